//! Checking a `range`, and a default against it, as far as they are literals or constants.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Expr, ExprRange, Lit, RangeLimits, UnOp, spanned::Spanned};

use crate::{mistakes::Mistakes, tokens};

const EMPTY: &str = "this range is empty; write the smaller number first";
const OUTSIDE: &str = "this default is outside the `range`";

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Number {
    Integer(i128),
    Float(f64),
}

/// A comparison that must hold: `low < high` if `strict`, and otherwise `low <= high`.
struct Order<'a> {
    low: &'a Expr,
    high: &'a Expr,
    strict: bool,
    blamed: &'a Expr,
    message: &'static str,
}

/// The comparisons that must hold: the range's start with its end, then each default with both.
fn orders<'a>(range: &'a Expr, default: Option<&'a Expr>) -> Vec<Order<'a>> {
    let Expr::Range(ExprRange {
        start, limits, end, ..
    }) = tokens::ungrouped(range)
    else {
        return Vec::new();
    };
    let (start, end) = (start.as_deref(), end.as_deref());
    let is_open = matches!(limits, RangeLimits::HalfOpen(_));
    let order = |low: Option<_>, high: Option<_>, strict, blamed, message| {
        Some(Order {
            low: low?,
            high: high?,
            strict,
            blamed,
            message,
        })
    };
    let mut orders = vec![order(start, end, is_open, range, EMPTY)];
    let defaults = match default.map(tokens::ungrouped) {
        Some(Expr::Array(items)) => items.elems.iter().collect(),
        default => Vec::from_iter(default),
    };
    for default in defaults {
        orders.push(order(start, Some(default), false, default, OUTSIDE));
        orders.push(order(Some(default), end, is_open, default, OUTSIDE));
    }
    orders.into_iter().flatten().collect()
}

/// Reports the first comparison that fails, of those whose two sides are literals.
pub fn check(range: &Expr, default: Option<&Expr>, mistakes: &mut Mistakes) {
    let is_broken = |order: &&Order<'_>| match (number(order.low), number(order.high)) {
        (Some(low @ Number::Integer(_)), Some(high @ Number::Integer(_)))
        | (Some(low @ Number::Float(_)), Some(high @ Number::Float(_))) => {
            low > high || (order.strict && low == high)
        }
        _ => false,
    };
    if let Some(order) = orders(range, default).iter().find(is_broken) {
        mistakes.at(order.blamed, order.message);
    }
}

/// Has rustc compare an integer literal with a constant. `build()` checks what is left.
pub fn assertion(range: &Expr, default: Option<&Expr>) -> Option<TokenStream> {
    let operand = |expr: &Expr| match (number(expr), tokens::ungrouped(expr)) {
        (Some(Number::Integer(number)), _) => Some((quote!(#number), true)),
        (None, path) if tokens::is_constant(path) => {
            // The largest `u128` values do not fit, so they are held at the largest `i128`.
            let widened = quote!(if #path as f64 > 0.0 && (#path as i128) < 0 { i128::MAX } else { #path as i128 });
            Some((widened, false))
        }
        _ => None,
    };
    let branch = |order: &Order<'_>| {
        let ((low, low_is_literal), (high, high_is_literal)) =
            (operand(order.low)?, operand(order.high)?);
        // Equal values always pass: the constant may be a fraction that the cast has rounded.
        let message = order.message;
        (low_is_literal != high_is_literal).then(|| {
            quote_spanned!(order.blamed.span()=> if (#low) > (#high) { ::core::panic!(#message) })
        })
    };
    let branches: Vec<_> = orders(range, default).iter().filter_map(branch).collect();
    (!branches.is_empty()).then(|| quote!(const _: () = #(#branches)else*;))
}

fn number(expr: &Expr) -> Option<Number> {
    if let Expr::Unary(unary) = tokens::ungrouped(expr)
        && let UnOp::Neg(_) = unary.op
    {
        return Some(match number(&unary.expr)? {
            Number::Integer(number) => Number::Integer(-number),
            Number::Float(number) => Number::Float(-number),
        });
    }
    match tokens::literal(expr)? {
        Lit::Int(integer) => integer.base10_parse().ok().map(Number::Integer),
        Lit::Float(float) => float.base10_parse().ok().map(Number::Float),
        _ => None,
    }
}
