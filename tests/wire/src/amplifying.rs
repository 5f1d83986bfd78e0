//! Templates that multiply a caller's values, in every way that the language has.

use mcp_prompt::{Argument, Content, Prompt, template};

macro_rules! prompts {
    ($($name:literal: $source:literal,)*) => {
        /// The name of each prompt.
        pub const NAMES: &[&str] = &[$($name),*];

        /// Each takes the number `v.n`, the texts `v.text` and `v.glue`, the list `v.items` and the map `v.map`.
        pub fn prompts() -> Vec<Prompt> {
            let attached = Prompt::builder("attached").argument(Argument::new("text")).render(|call| {
                let v = Content::text(call.text("text").unwrap_or_default());
                template!(source = "{% for _ in range(99999) %}{{ v }}{% endfor %}", v)
            });
            vec![attached, $(
                Prompt::builder($name).argument(Argument::new("v")).render(|call| {
                    let v: serde_json::Value = serde_json::from_str(call.text("v").unwrap_or_default())?;
                    template!(source = $source, v)
                })
            ),*]
        }
    };
}

prompts! {
    "indent": "{{ v.text | indent(v.n) }}",
    "indent_by_name": "{{ v.items | map('indent', v.n, true) | list | length }}",
    "indent_hugely": "{{ v.text | indent(v.n ** 3) }}",
    "join": "{{ v.items | join(v.glue) }}",
    "join_method": "{{ v.glue.join(v.items) }}",
    "join_shared": "{{ ([v.glue] * v.n) | join }}",
    "replace": "{{ v.text | replace('a', v.glue) }}",
    "replace_method": "{{ v.text.replace('', v.glue) }}",
    "split": "{{ (v.glue * 200) | split('') | length }}",
    "lines": "{{ (v.text * 200).splitlines() | length }}",
    "characters": "{{ (v.glue * 200) | list | length }}",
    "strip": "{{ v.glue.strip(v.text ~ 'g') }}",
    "trim": "{{ v.glue | trim(v.text ~ 'g') }}",
    "width": "{{ ('%' ~ v.n ** 2 ~ 's') | format(1) }}",
    "precision": "{{ ('{:.' ~ v.n ** 2 ~ 'f}').format(1.5) }}",
    "padding": "{{ ('{:}>' ~ v.n ** 2 ~ '}').format(1) }}",
    "fields": "{{ ('{0}' * v.n).format(v.glue) }}",
    "json_indent": "{{ v.items | tojson(indent=v.n) }}",
    "json_shared": "{{ ([v.glue] * v.n) | tojson }}",
    "pprint": "{{ ([v.glue] * v.n) | pprint }}",
    "printed": "{% set x %}{{ [v.glue] * v.n }}{% endset %}",
    "concatenated": "{{ [v.glue] * v.n ~ '' }}",
    "upper": "{{ ([v.glue] * v.n) | upper }}",
    "sought": "{{ [v.glue] * v.n in 'abc' }}",
    "repeated_text": "{{ (v.glue * v.n) | length }}",
    "repeated_list": "{% set a, b = v.items * 2000 %}",
    "batch": "{{ v.items | batch(v.n ** 2, 0) | length }}",
    "slice": "{{ v.items | slice(v.n * 50) | length }}",
    "sum": "{{ ([v.items] * 200) | sum(start=[]) | length }}",
    "sort": "{{ (v.items + [v.glue]) | sort | length }}",
    "min": "{{ (['a' ~ v.glue] + v.items) | min }}",
    "sort_keys": "{{ v.items | sort(attribute='a,' * v.n) | length }}",
    "equal": "{{ [[v.glue] * v.n] * v.n == [[v.glue ~ ''] * v.n] * v.n }}",
    "counted": "{{ ([[0] * v.n] * v.n).count([0] * v.n) }}",
    "loops": "{% for a in range(v.n) %}{% for b in range(v.n) %}{% endfor %}{% endfor %}",
    "messages": "{% for a in range(v.n) %}{% for b in v.items %}.{{ new_message('user') }}{% endfor %}{% endfor %}",
    "captured_value": "{% set x %}{% for a in range(v.n) %}{{ v.glue }}{% endfor %}{% endset %}",
    "captured_text": "{% filter length %}{% for a in range(v.n) %}{% for b in range(v.n) %}Text that a loop repeats into a block which captures it, and so is not yet in the result.{% endfor %}{% endfor %}{% endfilter %}",
    "indexed": "{% for a in range(v.n) %}{{ v.glue[-a] }}{% endfor %}",
    "indexed_far": "{% for a in range(v.n) %}{{ v.glue[100000] }}{% endfor %}",
    "letters": "{% for a in range(v.n // 100) %}{{ v.glue.isalpha() }}{% endfor %}",
    "lowercase": "{% for a in range(v.n // 100) %}{{ v.glue is lower }}{% endfor %}",
    "keyed": "{% for a in range(v.n) %}{% set x = {v.glue: 1} %}{% endfor %}",
    "looped_again": "{% for a in range(v.n) recursive %}{% if loop.depth > 1 %}{% break %}{% endif %}{{ loop(v.glue) }}{% endfor %}",
    "sliced": "{% for a in range(v.n) %}{{ v.glue[a:a] }}{% endfor %}",
    "sliced_in_steps": "{% for a in range(v.n // 20) %}{{ v.glue[::v.n] }}{% endfor %}",
    "sliced_beyond_ascii": "{% set t = v.glue ~ 'é' %}{% for a in range(v.n // 20) %}{{ t[-1:] }}{% endfor %}",
    "sliced_range": "{% for a in range(v.n // 100) %}{{ range(v.n)[-1:] }}{% endfor %}",
    "last_of_range": "{% for a in range(v.n // 100) %}{{ range(v.n) | last }}{% endfor %}",
    "attribute": "{% set m = {v.glue ~ '': 1} %}{% for a in range(v.n) %}{{ m | attr(v.glue) }}{% endfor %}",
    "sorted_again": "{% for a in range(v.n // 1000) %}{% set x = ([v.glue] * 16) | sort %}{% endfor %}",
    "sought_again": "{% for a in range(v.n // 100) %}{{ [v.glue] in 'abc' }}{% endfor %}",
    "matches": "{% for a in range(v.n // 100) %}{{ v.glue.count('') }}{% endfor %}",
    "capitalized": "{% for a in range(v.n // 200) %}{% set x = v.glue | capitalize %}{% endfor %}",
    "compared": "{% set copy = v.glue ~ '' %}{% for a in range(v.n) if copy != v.glue %}{% endfor %}",
    "copied": "{% set m = v.map %}{% for a in range(v.n) %}{% set x = namespace(m) %}{% endfor %}",
    "doubled_text": "{% set ns = namespace(x='a') %}{% for a in range(v.n) %}{% set ns.x = ns.x + ns.x %}{% endfor %}",
    "doubled_list": "{% set ns = namespace(x=[1]) %}{% for a in range(v.n) %}{% set ns.x = ns.x + ns.x %}{% endfor %}",
    "chained": "{% macro f(x) %}{{ f(x | chain(x)) }}{% endmacro %}{{ f([v.n]) }}",
    "nested": "{% set ns = namespace(x=[]) %}{% for a in range(v.n) %}{% set ns.x = [ns.x] %}{% endfor %}",
    "shortened": "{% set ns = namespace(x=v.items) %}{% for a in range(v.n) %}{% set ns.x = ns.x[1:] %}{% endfor %}",
    "recursive_macro": "{% macro f(n) %}{% if n %}{{ f(n - 1) }}{% endif %}{% endmacro %}{{ f(v.n) }}",
    "branching_macro": "{% macro f(n) %}{% if n %}{{ f(n - 1) }}{{ f(n - 1) }}{% endif %}{% endmacro %}{{ f(v.n // 2000) }}",
    "recursive_loop": "{% for a in [v.n] recursive %}{{ loop([a - 1] if a else []) }}{% endfor %}",
}
