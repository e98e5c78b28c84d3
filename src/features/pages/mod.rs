mod long_answer;

pub use long_answer::LongAnswer;
