-- With two indexes of unsent parts, a plan made while both were empty could read all of this one
-- for each message. The other, by address, serves every query.
drop index outbox_message_id_idx2;
