//! The parameters of a handler.

use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprLit, FnArg, Ident, ItemFn, Lit, LitStr, Pat, Type, parse_quote};

/// One that a cell fills.
pub struct Parameter {
    pub name: String,
    /// The type that the cell is converted to.
    pub owned: Type,
    pub is_borrowed: bool,
    pub default: Option<LitStr>,
    /// A variant of `Usage`.
    pub usage: Option<Ident>,
}

const USAGES: [(&str, &str); 7] = [
    ("typed", "Typed"),
    ("shown", "Shown"),
    ("address", "Address"),
    ("header", "Header"),
    ("exclusive", "Exclusive"),
    ("named", "Named"),
    ("look", "Look"),
];

/// `car_value` is `car value`.
pub fn spoken(ident: &Ident) -> String {
    ident.unraw().to_string().trim_matches('_').replace('_', " ")
}

/// The function's parameters, with `None` for the context. Removes our attributes from them.
pub fn take(function: &mut ItemFn) -> syn::Result<Vec<Option<Parameter>>> {
    let all: Vec<_> = function.sig.inputs.iter_mut().map(take_one).collect();
    let all: Vec<Option<Parameter>> = all.into_iter().collect::<syn::Result<_>>()?;
    let mut before_last = all.iter().flatten().rev().skip(1);
    match before_last.find(|parameter| is_named(&parameter.owned, "Vec")) {
        Some(list) => {
            Err(Error::new(list.owned.span(), "a Vec takes all the cells that are left, so it comes last"))
        }
        None => Ok(all),
    }
}

fn take_one(input: &mut FnArg) -> syn::Result<Option<Parameter>> {
    let FnArg::Typed(input) = input else {
        return Err(Error::new(input.span(), "an action is a free function, so it has no `self`"));
    };
    let defaults: Vec<Attribute> =
        input.attrs.extract_if(.., |each| each.path().is_ident("default")).collect();
    let usage_of = |attribute: &Attribute| {
        let (_, variant) = USAGES.iter().find(|(name, _)| attribute.path().is_ident(name))?;
        Some(Ident::new(variant, attribute.span()))
    };
    let usage = input.attrs.iter().find_map(usage_of);
    input.attrs.retain(|attribute| usage_of(attribute).is_none());
    let (owned, is_borrowed) = match &*input.ty {
        Type::Reference(reference) if is_named(&reference.elem, "Context") => return Ok(None),
        context if is_named(context, "Context") => {
            return Err(Error::new(context.span(), "the context is borrowed: write `cx: &mut Context`"));
        }
        Type::Reference(reference) if is_named(&reference.elem, "str") => (parse_quote!(String), true),
        Type::Reference(reference) => ((*reference.elem).clone(), true),
        other => (other.clone(), false),
    };
    let Pat::Ident(pattern) = &*input.pat else {
        return Err(Error::new(input.pat.span(), "give this parameter a plain name: testers see it"));
    };
    let default = |attribute: &Attribute| match attribute.meta.require_name_value().map(|pair| &pair.value) {
        Ok(Expr::Lit(ExprLit { lit: Lit::Str(text), .. })) => Ok(text.clone()),
        _ => Err(Error::new(attribute.span(), "a default is the text of a cell: write `#[default = \"5\"]`")),
    };
    let default = defaults.first().map(default).transpose()?;
    Ok(Some(Parameter { name: spoken(&pattern.ident), owned, is_borrowed, default, usage }))
}

fn is_named(type_: &Type, name: &str) -> bool {
    matches!(type_, Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == name))
}
