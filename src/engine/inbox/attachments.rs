//! Fetches what came with a text before anything else reads it. A voice note becomes the person's
//! own words, a photo or PDF becomes a stub, and what cannot be read is said so plainly.

use tokio::time::timeout_at;

use crate::{
    base::{MessageId, Text, clip},
    channels::{self, Download, MediaError},
    engine::{
        agent::{self, attachments},
        conversation::{File, Pending, media},
        run::{JournalPath, Work, runs},
        tool::quote,
    },
    llm,
};

const PATH: JournalPath = JournalPath::named("attachments");
/// Prefixes a request until its attachments are fetched, which saves other texts a query.
const PENDING: &str = "[attachment]";
const UNREADABLE: &str = "[an attachment that could not be read]";
/// Both limits are in characters.
const LONGEST_TRANSCRIPT: usize = 8000;
const LONGEST_ECHO: usize = 300;

const NOT_HEARD: &str = "I couldn't hear that, please type it.";
const TOO_LARGE: &str = "That attachment is too large for me. I can read photos up to 7.5 MB and \
                         PDFs up to 16 MB, and 20 MB in one message.";
const UNSUPPORTED: &str = "I can't open that kind of attachment. I can read photos (JPEG, PNG, GIF \
                           or WebP), PDFs and voice notes.";
const UNAVAILABLE: &str = "I couldn't download that attachment, please send it again.";

pub fn mark_pending(request: &str) -> String {
    format!("{PENDING} {request}").trim_end().to_owned()
}

pub fn is_pending(request: &str) -> bool {
    request.starts_with(PENDING)
}

enum Content {
    File(File),
    Speech(String),
}

/// Puts the attachments into the run's request, which is left empty if nothing in it can be read.
/// Returns what the reply is to open with.
pub async fn take_in(work: &mut Work) -> anyhow::Result<Text> {
    if let Some(opening) = work.journal.get(&PATH)? {
        return Ok(opening);
    }
    if !is_pending(&work.run.request) {
        return Ok(Text::default());
    }
    let (mut tx, _) = work.begin().await?;
    media::close_album(&mut tx, work.run.id).await?;
    let pending = media::pending(&mut tx, work.run.id).await?;
    // Read again, as an album's item may have brought a caption since.
    let stored = runs::find(&mut tx, work.run.id).await?.map(|run| run.request).unwrap_or_default();
    tx.commit().await?;
    let caption = stored.strip_prefix(PENDING).unwrap_or_default().trim();
    if pending.is_empty() {
        return Ok(Text::default());
    }

    let (mut files, mut lines, mut opening) = (Vec::new(), Vec::new(), Vec::new());
    let mut room = attachments::MOST_BYTES;
    for attachment in &pending {
        match read(work, attachment, room).await? {
            Ok(Content::File(file)) => {
                room -= file.bytes.len();
                lines.push((attachment.message, attachments::stub_for(attachment.id, &file)));
                files.push((attachment.id, file));
            }
            Ok(Content::Speech(words)) => {
                opening.push(format!("I heard: \"{}\"", quote(&clip(&words, LONGEST_ECHO))));
                lines.push((attachment.message, words));
            }
            Err(problem) if opening.iter().any(|said| said == problem) => {}
            Err(problem) => opening.push(problem.to_owned()),
        }
    }
    let is_nothing = lines.is_empty() && caption.is_empty();
    let request = if is_nothing { String::new() } else { body(lines.iter(), caption) };
    let opening = Text::marked(opening.join("\n"), work.run.untrusted);

    let (mut tx, _) = work.begin().await?;
    for (id, file) in &files {
        media::fill(&mut tx, *id, file).await?;
    }
    let mut caption = Some(caption);
    for of_one_text in pending.chunk_by(|one, next| one.message == next.message) {
        let message = of_one_text[0].message;
        let own = lines.iter().filter(|(of, _)| *of == message);
        media::settle(&mut tx, message, &body(own, caption.take().unwrap_or_default())).await?;
    }
    runs::set_request(&mut tx, work.run.id, &request).await?;
    work.journal.commit(tx, &PATH, &opening).await?;
    work.run.request = request;
    Ok(opening)
}

/// The words that stand for attachments, and then their caption.
fn body<'a>(lines: impl Iterator<Item = &'a (MessageId, String)>, caption: &str) -> String {
    let mut lines: Vec<_> = lines.map(|(_, line)| line.as_str()).collect();
    lines.extend(lines.is_empty().then_some(UNREADABLE));
    format!("{}\n{caption}", lines.join("\n")).trim_end().to_owned()
}

/// One attachment's content, or the words for why there is none.
async fn read(
    work: &Work,
    pending: &Pending,
    room: usize,
) -> anyhow::Result<Result<Content, &'static str>> {
    let media = channels::Media {
        location: pending.location.clone(),
        content_type: pending.content_type.clone(),
    };
    let download = download(work, &media).await;
    if let Err(error) = &download {
        tracing::warn!("{error}");
    }
    Ok(match download {
        Ok(voice) if media.is_audio() => {
            let heard = agent::transcribe(work, &voice).await?.unwrap_or_default();
            let words = clip(channels::printable(&heard).trim(), LONGEST_TRANSCRIPT);
            if words.is_empty() { Err(NOT_HEARD) } else { Ok(Content::Speech(words)) }
        }
        Err(_) if media.is_audio() => Err(NOT_HEARD),
        Ok(Download { content_type, bytes }) => {
            let file = llm::Media { media_type: content_type.into(), bytes };
            match file.readable_type().filter(|_| file.bytes.len() <= room) {
                Some(_) => {
                    Ok(Content::File(File { content_type: file.media_type, bytes: file.bytes }))
                }
                None => Err(TOO_LARGE),
            }
        }
        Err(MediaError::TooLarge) => Err(TOO_LARGE),
        Err(MediaError::Unsupported) => Err(UNSUPPORTED),
        Err(MediaError::ForeignHost | MediaError::Unavailable) => Err(UNAVAILABLE),
    })
}

async fn download(work: &Work, media: &channels::Media) -> Result<Download, MediaError> {
    let transport = work.services.channels.transport(work.run.address.channel());
    let downloading = transport.ok_or(MediaError::Unavailable)?.download(media);
    timeout_at(work.deadline, downloading).await.map_err(|_| MediaError::Unavailable)?
}
