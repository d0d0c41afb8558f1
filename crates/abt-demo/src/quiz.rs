//! A quiz of two questions, drawn at random. Only the first has a second chance.

use minijinja::context;

use crate::faults::{MISSING_HINT, NO_PRIZE_AFTER_HINT, THIRD_CHANCE};
use crate::memory::{Quiz, Stage};
use crate::visit::{Reply, Visit};

/// Text, answer and hint.
const QUESTIONS: [(&str, &str, &str); 4] = [
    ("Which animal barks?", "dog", "A pet"),
    ("Which planet is red?", "Mars", "A god of war"),
    ("Which city has the Eiffel Tower?", "Paris", "The capital of France"),
    ("What do bees make?", "honey", "It is sweet"),
];

impl Quiz {
    fn question(self) -> (&'static str, &'static str, &'static str) {
        QUESTIONS[self.question % QUESTIONS.len()]
    }
}

pub fn start(visit: &mut Visit) -> Reply {
    visit.memory.quiz = Quiz { question: fastrand::usize(..QUESTIONS.len()), ..Quiz::default() };
    show(visit)
}

pub fn answer(visit: &mut Visit) -> Reply {
    let mut quiz = visit.memory.quiz;
    let right = visit.field("answer").eq_ignore_ascii_case(quiz.question().1);
    quiz.stage = match (quiz.stage, right) {
        (Stage::Start | Stage::Hint, true) => {
            quiz.question = quiz.question % QUESTIONS.len() + fastrand::usize(1..QUESTIONS.len());
            Stage::Second
        }
        (Stage::Start, false) => Stage::Hint,
        (Stage::Hint, false) if visit.has(THIRD_CHANCE) => Stage::Hint,
        (Stage::Second, true) if quiz.hinted && visit.has(NO_PRIZE_AFTER_HINT) => Stage::Lost,
        (Stage::Second, true) => Stage::Won,
        (Stage::Hint | Stage::Second, false) => Stage::Lost,
        (over @ (Stage::Won | Stage::Lost), _) => over,
    };
    quiz.hinted |= quiz.stage == Stage::Hint;
    visit.memory.quiz = quiz;
    show(visit)
}

fn show(visit: &Visit) -> Reply {
    let quiz = visit.memory.quiz;
    let (question, _, hint) = quiz.question();
    let (prompt, question) = match quiz.stage {
        Stage::Start => ("Here is your first question.", Some(question)),
        Stage::Hint => ("That is not right. Here is a hint.", Some(question)),
        Stage::Second => ("Well done. Here is your second question.", Some(question)),
        Stage::Won => ("Congratulations, you win the prize!", None),
        Stage::Lost => ("Sorry, the quiz is over.", None),
    };
    let hint = (quiz.stage == Stage::Hint).then_some(if visit.has(MISSING_HINT) { "…" } else { hint });
    Reply::Page("quiz.html", context! { prompt, question, hint })
}
