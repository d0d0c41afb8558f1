//! What stands between the brackets of `#[action(...)]`.

use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Path, Token, Type};

use crate::Parameter;

#[derive(Default)]
pub struct Options {
    pub name: Option<LitStr>,
    pub sets: Vec<LitStr>,
    pub phrases: Vec<LitStr>,
    pub assigns: bool,
    pub passive: bool,
    pub accepts_absence: bool,
    pub opens: Vec<Type>,
    pub check: Option<Path>,
}

impl Parse for Options {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let mut options = Self::default();
        while !input.is_empty() {
            if input.peek(LitStr) && options.name.is_none() {
                options.name = Some(input.parse()?);
            } else {
                let option: Ident = input.parse()?;
                let text = || input.parse::<Token![=]>().and_then(|_| input.parse());
                match option.to_string().as_str() {
                    "sets" => options.sets.push(text()?),
                    "phrase" => options.phrases.push(text()?),
                    "assigns" => options.assigns = true,
                    "passive" => options.passive = true,
                    "accepts_absence" => options.accepts_absence = true,
                    "opens" => options.opens.push(input.parse::<Token![=]>().and_then(|_| input.parse())?),
                    "check" => options.check = Some(input.parse::<Token![=]>().and_then(|_| input.parse())?),
                    _ => {
                        let message =
                            "expected `sets`, `phrase`, `opens`, `check`, `passive` or `accepts_absence`";
                        return Err(Error::new(option.span(), message));
                    }
                }
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(options)
    }
}

impl Options {
    pub fn check_phrases(&self, parameters: &[&Parameter]) -> syn::Result<()> {
        for phrase in &self.phrases {
            let text = phrase.value().to_lowercase();
            let mut unused: Vec<&str> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
            for (name, _) in text.split('{').skip(1).filter_map(|rest| rest.split_once('}')) {
                let Some(index) = unused.iter().position(|unused| *unused == name) else {
                    let message =
                        format!("`{{{name}}}` must name a parameter, once, with spaces for underscores");
                    return Err(Error::new(phrase.span(), message));
                };
                unused.swap_remove(index);
            }
        }
        Ok(())
    }
}
