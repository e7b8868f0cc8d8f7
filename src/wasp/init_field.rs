//! What an object's init field says, read from its literals without running it.

const TOWN_SCRIPT: &str = "init_town.sqf";
const REMOVED_LIST: &str = "towns_removed";

#[derive(Debug, PartialEq)]
enum Token {
    Text(String),
    Number(f32),
    ListEnd,
    StatementEnd,
}

pub struct InitField(Vec<Token>);

impl InitField {
    pub fn read(code: &str) -> InitField {
        let (mut tokens, mut chars) = (Vec::new(), code.chars().peekable());
        while let Some(c) = chars.next() {
            match c {
                '"' | '\'' => {
                    let mut text = String::new();
                    while let Some(next) = chars.next().filter(|&next| next != c || chars.next_if_eq(&c).is_some()) {
                        text.push(next);
                    }
                    tokens.push(Token::Text(text));
                }
                ']' => tokens.push(Token::ListEnd),
                ';' => tokens.push(Token::StatementEnd),
                _ if is_in_word(&c) => {
                    let word: String =
                        [c].into_iter().chain(std::iter::from_fn(|| chars.next_if(is_in_word))).collect();
                    tokens.extend(word.parse().ok().filter(|number: &f32| number.is_finite()).map(Token::Number));
                }
                _ => {}
            }
        }
        InitField(tokens)
    }

    /// The name and the starting supply that the field passes to the town script.
    pub fn town(&self) -> Option<(&str, Option<f32>)> {
        let is_script = |token: &Token| token.text().is_some_and(|text| text.to_lowercase().ends_with(TOWN_SCRIPT));
        let call = self.0.split(|token| *token == Token::StatementEnd).find(|call| call.iter().any(is_script))?;
        Some((
            call.iter().filter(|token| !is_script(token)).find_map(Token::text)?,
            call.iter().find_map(Token::number),
        ))
    }

    /// The lists of towns that a lobby setting removes, by name.
    pub fn removed_towns(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        self.0.split(|token| *token == Token::ListEnd).filter_map(|list| {
            let mut texts = list.iter().filter_map(Token::text);
            Some((texts.find(|text| text.to_lowercase().starts_with(REMOVED_LIST))?, texts.collect()))
        })
    }

    pub fn total_towns(&self) -> Option<f32> {
        let pair =
            self.0.windows(2).find(|pair| pair[0].text().is_some_and(|it| it.eq_ignore_ascii_case("totalTowns")));
        pair?[1].number()
    }
}

fn is_in_word(c: &char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.')
}

impl Token {
    fn text(&self) -> Option<&str> {
        if let Token::Text(text) = self { Some(text) } else { None }
    }

    fn number(&self) -> Option<f32> {
        if let Token::Number(number) = self { Some(*number) } else { None }
    }
}
