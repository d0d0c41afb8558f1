//! Made-up values that look like what a field asks for.

use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stereotype {
    Email,
    Date,
    Name,
    Surname,
    Address,
    String,
    Integer,
}

impl Stereotype {
    pub const ALL: [(&'static str, Self); 7] = [
        ("email", Self::Email),
        ("date", Self::Date),
        ("name", Self::Name),
        ("surname", Self::Surname),
        ("address", Self::Address),
        ("string", Self::String),
        ("integer", Self::Integer),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, found)| *found)
    }

    pub fn name(self) -> &'static str {
        Self::ALL.iter().find(|(_, own)| *own == self).map_or("", |(name, _)| name)
    }

    pub fn value(self, random: &mut Rng) -> String {
        match self {
            // Nobody gets mail at this domain.
            Self::Email => format!("{}.{}@example.com", word(random, 2), word(random, 3)),
            Self::Date => {
                format!("{}-{:02}-{:02}", random.u32(1950..=2020), random.u32(1..=12), random.u32(1..=28))
            }
            Self::Name => capitalised(word(random, 2)),
            Self::Surname => capitalised(word(random, 3)),
            Self::Address => format!("{} {} Street", random.u32(1..=200), capitalised(word(random, 3))),
            Self::String => word(random, 4),
            Self::Integer => random.u32(1..=999).to_string(),
        }
    }
}

fn word(random: &mut Rng, syllables: usize) -> String {
    let letters: [&[u8]; 2] = [b"bdfgklmnprstvz", b"aeiou"];
    letters.repeat(syllables).into_iter().map(|some| char::from(some[random.usize(..some.len())])).collect()
}

fn capitalised(word: String) -> String {
    word[..1].to_uppercase() + &word[1..]
}
