//! Putting filters around the operands that the engine mishandles.
//!
//! Operators cannot be replaced as filters can. Left alone, `~` spells `true` as Python does, `==`
//! does not know an absent value, and several do work that the engine's fuel does not count. The
//! runtime defines the filters that are named here.

use minijinja::machinery::ast::{BinOpKind, CallArg, CompareOpKind, Expr, UnaryOpKind};

use super::edits::Edits;

/// Around an operand of `~`.
pub const TEXT: &str = "__text";
/// Around a value that is compared or copied as a whole.
pub const COMPARED: &str = "__compared";
/// Around the left side of `in`.
pub const SOUGHT: &str = "__sought";
/// Around the right side of `in`.
pub const SEARCHED: &str = "__searched";
/// Around the right side of `in` where a chain goes on to compare it, as `b` in `a in b == c`.
pub const SEARCHED_IN_CHAIN: &str = "__searched_in_chain";
/// Around a value that is indexed, looped over or sliced with a step.
pub const INDEXED: &str = "__indexed";
/// Around a value that is indexed by a large constant. It takes that constant.
pub const INDEXED_AT: &str = "__indexed_at";
/// Around a value that is sliced.
pub const SLICED: &str = "__sliced";
/// Around the result of `+`, `*` or a slice.
pub const COMPUTED: &str = "__computed";
/// Around a value that is put in a namespace, where it outlives a turn of a loop.
pub const STORED: &str = "__stored";
/// Around the items of a loop whose output is captured. It takes the bytes of text in the loop.
pub const CAPTURED: &str = "__captured";

/// Finding a character before this position is no more work than one step.
const NEAR_START: u32 = 64;

/// Guards one expression. Those inside it must have been guarded first.
pub(super) fn guard(expression: &Expr<'_>, edits: &mut Edits) {
    match expression {
        Expr::BinOp(operation) => {
            let (left, right) = (&operation.left, &operation.right);
            match operation.op {
                BinOpKind::Concat => {
                    for operand in [left, right].into_iter().filter(|side| !is_scalar(side)) {
                        wrap(operand, TEXT, edits);
                    }
                }
                BinOpKind::Add if is_scalar(expression) => {}
                BinOpKind::Add | BinOpKind::Mul => wrap(expression, COMPUTED, edits),
                BinOpKind::In => {
                    comparison(left, SOUGHT, right, SEARCHED, edits);
                    if right.as_const().is_some_and(|it| it.as_str().is_some()) {
                        wrap(right, SEARCHED, edits);
                    }
                }
                BinOpKind::Eq | BinOpKind::Ne if is_small(left) || is_small(right) => {}
                BinOpKind::Eq
                | BinOpKind::Ne
                | BinOpKind::Lt
                | BinOpKind::Lte
                | BinOpKind::Gt
                | BinOpKind::Gte => comparison(left, COMPARED, right, COMPARED, edits),
                _ => {}
            }
        }
        Expr::Compare(chain) => {
            wrap(&chain.expr, COMPARED, edits);
            let mut left = &chain.expr;
            for (index, link) in chain.ops.iter().enumerate() {
                let is_search = matches!(link.op, CompareOpKind::In | CompareOpKind::NotIn);
                if is_search {
                    wrap(left, SOUGHT, edits);
                }
                left = &link.expr;
                let filter = match is_search {
                    true if index + 1 == chain.ops.len() => SEARCHED,
                    true => SEARCHED_IN_CHAIN,
                    false => COMPARED,
                };
                wrap(&link.expr, filter, edits);
            }
        }
        Expr::GetItem(item) => match &item.subscript_expr {
            Expr::Const(constant) => {
                let index = constant.value.as_i64().unwrap_or(0);
                let index = u32::try_from(index).unwrap_or(u32::MAX);
                if index >= NEAR_START {
                    wrap(&item.expr, &format!("{INDEXED_AT}({index})"), edits);
                }
            }
            index => comparison(&item.expr, INDEXED, index, COMPARED, edits),
        },
        Expr::Map(map) => {
            for key in map.keys.iter().filter(|key| key.as_const().is_none()) {
                wrap(key, COMPARED, edits);
            }
        }
        Expr::Slice(slice) => {
            wrap(&slice.expr, SLICED, edits);
            if slice.step.is_some() {
                wrap(&slice.expr, INDEXED, edits);
            }
            wrap(expression, COMPUTED, edits);
        }
        // In `a is eq b[1:]`, a guard's parenthesis would be read as that of the test.
        Expr::Test(test) => {
            if let [CallArg::Pos(argument)] = &test.args[..] {
                edits.insert(start(argument), "(");
                edits.insert(argument.span().end_offset as usize, ")");
            }
        }
        Expr::Call(call) => {
            let compares = matches!(&call.expr, Expr::GetAttr(method) if method.name == "changed");
            let loops = matches!(&call.expr, Expr::Var(function) if function.id == "loop");
            for argument in &call.args {
                match argument {
                    CallArg::KwargSplat(value) => wrap(value, COMPARED, edits),
                    CallArg::Pos(value) if compares => wrap(value, COMPARED, edits),
                    CallArg::Pos(value) if loops => wrap(value, INDEXED, edits),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

fn comparison(
    left: &Expr<'_>,
    for_left: &str,
    right: &Expr<'_>,
    for_right: &str,
    edits: &mut Edits,
) {
    for (operand, filter) in [(left, for_left), (right, for_right)] {
        if operand.as_const().is_none() {
            wrap(operand, filter, edits);
        }
    }
}

/// Makes the expression `(((expression),)|filter)[0]`. The engine charges fuel for all that goes in
/// and out of a filter, so the value travels in a tuple, which costs the same whatever it holds.
pub(super) fn wrap(expression: &Expr<'_>, filter: &str, edits: &mut Edits) {
    let end = expression.span().end_offset as usize;
    edits.insert(start(expression), "(((");
    edits.insert(end, format!("),)|{filter})[0]"));
}

/// Whether a test for equality with this is quick and right whatever the other side is.
fn is_small(expression: &Expr<'_>) -> bool {
    matches!(expression, Expr::Const(constant) if !constant.value.is_none())
}

/// Whether the expression can only be text or a number.
fn is_scalar(expression: &Expr<'_>) -> bool {
    match expression {
        Expr::Const(constant) => constant.value.is_number() || constant.value.as_str().is_some(),
        Expr::BinOp(operation) => match operation.op {
            BinOpKind::Add => is_scalar(&operation.right) || is_scalar(&operation.left),
            kind => matches!(kind, BinOpKind::Concat),
        },
        _ => false,
    }
}

/// Where the expression starts, leading parentheses aside: one more of those can go anywhere among
/// them. Most spans of the parser start at an operator, so this asks the leftmost operand.
fn start(expression: &Expr<'_>) -> usize {
    let own = expression.span().start_offset as usize;
    match expression {
        Expr::Slice(slice) => start(&slice.expr),
        Expr::BinOp(operation) => start(&operation.left),
        Expr::Compare(chain) => start(&chain.expr),
        Expr::IfExpr(choice) => start(&choice.true_expr),
        Expr::Filter(filter) => filter.expr.as_ref().map_or(own, start),
        Expr::Test(test) => start(&test.expr),
        Expr::GetAttr(field) => start(&field.expr),
        Expr::GetItem(item) => start(&item.expr),
        Expr::Call(call) => start(&call.expr),
        // `a not in b` is parsed as `not (a in b)`, with the span of the `in` for both.
        Expr::UnaryOp(operation) => match operation.op {
            UnaryOpKind::Not if operation.expr.span() == expression.span() => {
                start(&operation.expr)
            }
            _ => own.min(start(&operation.expr)),
        },
        Expr::Tuple(tuple) => tuple
            .items
            .first()
            .map_or(own, |first| own.min(start(first))),
        Expr::Var(_) | Expr::Const(_) | Expr::List(_) | Expr::Map(_) => own,
    }
}
