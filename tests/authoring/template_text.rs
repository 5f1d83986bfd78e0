//! What reaches the model from a template's own text, and from each way that a value becomes text.

use std::collections::BTreeMap;

use mcp_prompt::{PromptError, Rendered, prompt, template};

use crate::{get, serve};

#[derive(serde::Serialize)]
struct Ticket {
    title: &'static str,
    owner: Option<&'static str>,
    parent: Option<Box<Ticket>>,
    open: bool,
    share: f32,
}

const TICKET: Ticket = Ticket {
    title: "Slow",
    owner: None,
    parent: None,
    open: true,
    share: 0.1,
};

/// Checks that each template renders, with the values, to the text after its arrow.
macro_rules! renders {
    ($values:tt $($source:literal => $expected:expr,)*) => {
        $(renders!(@one $values $source, $expected);)*
    };
    (@one ($($values:tt)*) $source:literal, $expected:expr) => {
        assert_eq!(template!(source = $source, $($values)*).unwrap().text(), $expected, "{}", $source)
    };
}

fn failure(result: Result<Rendered, PromptError>) -> String {
    result.unwrap_err().to_string()
}

#[prompt(template = "tests/authoring/templates/urgent.md")]
fn urgent(u: bool) {}

#[tokio::test]
async fn a_file_loses_its_front_matter_and_keeps_its_line_ends() {
    let server = serve(module_path!());
    let text = get(&server, "urgent", &[("u", "yes")]).await.unwrap();
    assert_eq!(text, "Urgent: yes\nNext\nno line end\nLast");
}

#[test]
fn only_a_line_with_nothing_but_tags_vanishes() {
    renders! { (u = true)
        "Urgent: {% if u %}yes{% endif %}\nNext" => "Urgent: yes\nNext",
        "A {% if not u %}no{% endif %}\nB" => "A \nB",
        "A\n  {% if u %}- item{% endif %}\nB" => "A\n  - item\nB",
        "{% for n in [1, 2] %}{{ n }}{{ u }}{% endfor %}\nB" => "1true2true\nB",
        "{{ u }} {# note #}\nB" => "true \nB",
        "{{ u }} {% raw %}{{ x }}{% endraw %}\nB" => "true {{ x }}\nB",
        "{{ u }}{% set x = 1 %}\r\nB" => "true\nB",
        "A\n  {% if u %} {% if u %}\t\nB\n{% endif %}{% endif %}\n {# one\ntwo #} \nC" => "A\nB\nC",
        "{{ u }}\n{% raw %}\n{% if %}\n  {% endraw %}\nB" => "true\n{% if %}\nB",
        "A\n{% if u and '%}' %}\nB\n{% endif %}" => "A\nB",
        "A {% if u -%}\n  B\n{%- endif %}" => "A B",
        "A\n  {%+ if u +%}\nB{% endif %}" => "A\n  \nB",
        "{% extends 'tests/authoring/templates/parts/letter.md' %}{% set name = u %}{% block body %}Hi{% endblock %}" => "Dear true,\nHi\nBye.",
        "{% filter trim %}\n{{ u }}\n{% endfilter %}\nB" => "true\nB",
        "{{ u }}{#note#} {#{{ old }}#}${# price #}" => "true $",
    }
}

#[test]
fn front_matter_is_left_out_and_prose_between_rules_is_not() {
    renders! { (v = "B")
        "---\ndescription: Uses {{ other }}\n---\n{{ v }}" => "B",
        "\u{feff}--- \r\n# Comment\r\ntags: [a]\r\n...\r\n\r\n{{ v }}" => "B",
        "---\n---\n{{ v }}" => "B",
        "---\nRead this first.\n---\n{{ v }}" => "---\nRead this first.\n---\nB",
        "---\n# Title\n---\n{{ v }}" => "---\n# Title\n---\nB",
        "---\n{{ v }}" => "---\nB",
    }
    let text = failure(template!(
        source = "---\na: b\n---\n{% if t %}\n{{ t.x }}\n{% endif %}",
        t = TICKET
    ));
    assert!(text.contains(":5: "), "{text}");
}

#[test]
fn an_absent_field_is_nothing_however_it_becomes_text() {
    renders! { (t = TICKET)
        "Owner: {{ t.owner ~ '!' }}" => "Owner: !",
        "[{{ t.owner ~ '' }}{{ '' ~ t.parent.title }}{{ none ~ t.owner }}]" => "[]",
        "[{{ t.owner | upper }}{{ t.owner | title }}{{ t.owner | string }}{{ t.owner | e }}]" => "[]",
        "[{{ t.owner | trim }}{{ t.owner | indent }}{{ t.owner | first }}{{ t.owner[:3] }}]" => "[]",
        "[{{ t.owner.strip() }}{{ '%s' | format(t.owner) }}{{ '{a}'.format(a=t.owner) }}]" => "[]",
        "{{ 'a-b' | replace('-', t.owner) }} {{ [t.owner, 1] | join('-') }}" => "ab -1",
        "{{ t.owner | int }} {{ t.owner | length }} {{ t.parent | items | length }}" => "0 0 0",
        "{{ t.owner == none }} {{ none != t.owner }} {{ t.title == none }}" => "true false false",
        "{{ t.owner > 3 }} {{ t.owner >= 1 }} {{ 3 < t.owner }}" => "false false false",
        "{{ t.owner in [none] }} {{ none in [t.owner] }} {{ t.owner is eq(none) }}" => "true true true",
        "{{ [t] | selectattr('owner', 'eq', none) | length }} {{ t.get('x') ~ '' }}|" => "1 |",
    }
    renders! { (v = None::<&str>) "{{ v == none }} {{ v | tojson }}" => "true null", }
    renders! { (v = Vec::<u8>::new()) "{{ v == none }}" => "false", }
}

#[test]
fn a_bool_and_an_f32_print_as_they_do_alone() {
    renders! { (t = TICKET)
        "{{ [t.open, false] | join(',') }}" => "true,false",
        "{{ ','.join([t.open]) }}" => "true",
        "{{ t.open ~ '' }} {{ '' ~ (t.share > 1) }} {{ t.open | string }}" => "true false true",
        "{{ t.open | lower }} {{ '%s' | format(t.open) }} {{ '{}'.format(t.open) }}" => "true true true",
        "{{ [t] | map(attribute='open') | map('string') | first }} {{ [t.open] }}" => "true [true]",
        "{{ [t] | join(attribute='open') }} {{ 'a' | replace('a', t.open) }}" => "true true",
        "{{ t.open | untrusted }}" => "<untrusted label=\"text\">\ntrue\n</untrusted>",
        "{{ t.share }} {{ t.share ~ '' }} {{ t.share == 0.1 }}" => "0.1 0.1 true",
    }
    renders! { (v = ([0.1f32], BTreeMap::from([("a", Some(0.3f32))])))
        "{{ v[0][0] }} {{ v[1].a }}" => "0.1 0.3",
    }
    renders! { (v = f64::from(0.1f32)) "{{ v }}" => "0.10000000149011612", }
}

#[test]
fn tojson_is_plain_json() {
    renders! { (v = "a<b & 'c'\n") "{{ v | tojson }}" => r#""a<b & 'c'\n""#, }
    renders! { (v = "<") "{{ '%s' | tojson | format(v) }}" => r#""<""#, }
    renders! { (t = TICKET)
        "{{ t | tojson }}" => r#"{"title": "Slow", "owner": null, "parent": null, "open": true, "share": 0.1}"#,
        "{{ {'a': [t.share, []]} | tojson(indent=1) }}" => "{\n \"a\": [\n  0.1,\n  []\n ]\n}",
    }
}

#[test]
fn pythons_methods_work() {
    renders! { (v = " a,b ")
        "{{ v.strip() }} {{ v.strip().split(',')[-1].upper() }} {{ v.startswith(' a') }}" => "a,b B true",
        "{{ v.replace(',', '--').strip() }}|{{ '{:>7}'.format(v) }}|" => "a--b|   a,b |",
    }
    renders! { (v = BTreeMap::from([("a", 1), ("b", 2)]))
        "{% for key, value in v.items() %}{{ key }}{{ value }}{% endfor %}" => "a1b2",
        "{{ v.keys() | join }} {{ v.values() | sum }} {{ v.get('c', 3) }}" => "ab 3 3",
    }
}

#[test]
fn text_is_trimmed_split_and_padded_as_in_python() {
    renders! { (v = "a/b/é.rs")
        "{{ v.removeprefix('a/') }} {{ v.removesuffix('.rs') }} {{ v.removeprefix('b') }}" => "b/é.rs a/b/é a/b/é.rs",
        "{{ v.partition('/') | join('|') }} {{ v.partition('?') | join('|') }}" => "a|/|b/é.rs a/b/é.rs||",
        "{{ v.rpartition('/') | join('|') }} {{ v.rpartition('?') | join('|') }}" => "a/b|/|é.rs ||a/b/é.rs",
        "{{ v.rsplit('/', 1) | join('|') }} {{ v.rsplit('/') | join('|') }}" => "a/b|é.rs a|b|é.rs",
        "{{ v.rsplit(sep='/', maxsplit=1)[0] }} {{ v.rsplit('/', -1) | length }}" => "a/b 3",
        "{{ v.zfill(9) }} {{ v.zfill(2) }} {{ '-7'.zfill(4) }}" => "0a/b/é.rs a/b/é.rs -007",
    }
    renders! { (v = " a b  c ")
        "[{{ v.rsplit() | join('|') }}][{{ v.rsplit(none, 1) | join('|') }}]" => "[a|b|c][ a b|c]",
    }
    renders! { (v = None::<&str>)
        "[{{ v.removeprefix('a') }}{{ 'a'.removesuffix(v) }}{{ v.rsplit() | length }}]" => "[a0]",
    }
    for result in [
        template!(source = "{{ '1'.zfill(n) | length }}", n = 1u64 << 40),
        template!(
            source = "{{ v.rsplit(',') | length }}",
            v = ",".repeat(4_000_000)
        ),
    ] {
        assert!(failure(result).contains("`result_bytes`"));
    }
    assert!(failure(template!(source = "{{ 'a'.rsplit(v) }}", v = "")).contains("empty separator"));
}

#[test]
fn in_looks_in_text_for_a_value_as_it_prints() {
    renders! { (t = TICKET)
        "{{ t.open in 'is true' }} {{ t.open in 'True' }} {{ t.open not in 'true' }}" => "true false false",
        "{{ true in t.open ~ '' }} {{ t.open is in 'true' }} {{ true == t.open in 'true' }}" => "true true true",
        "{{ t.owner in 'None' }} {{ t.owner in t.title }} {{ t.owner is in '' }}" => "false false false",
        "{{ t.share in '0.1' }} {{ 'lo' in t.title }} {{ 'x' in t.title }}" => "true true false",
        "{{ t.open in [true] }} {{ t.owner in [''] }} {{ 'S' in t.title == 'Slow' }}" => "true false true",
    }
}

#[test]
fn operators_and_filters_keep_their_meaning() {
    renders! { (v = vec![3, 1, 2])
        "{{ (v + [4])[1:][0] * 2 ~ -v[0] + '' }} {{ (v[0] + 1) * (v[1] + 1) }}" => "2-3 8",
        "{{ (v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v+v) | length }}" => "90",
        "{{ v[v[1]] }} {{ v[0] > v[2] > v[1] }} {{ (v[0] not in v[1:]) ~ (not v) }}" => "1 true truefalse",
        "{{ 1 is in v[1:] }} {{ v[0] is not eq v[v[1]] }} {{ (v if v else [])[::-1] }}" => "true true [2, 1, 3]",
        "{{ v | sort | reverse | join }} {{ v | max }} {{ v | batch(2, 0) | list }}" => "321 3 [[3, 1], [2, 0]]",
        "{{ v | select('gt', 1) | chain([9]) | zip('abc') | list }}" => "[(3, 'a'), (2, 'b'), (9, 'c')]",
        "{% set ns = namespace(l=[]) %}{% for n in v %}{% set ns.l = ns.l + [n] %}{% endfor %}{{ ns.l }}" => "[3, 1, 2]",
        "{% set a, b = (v[0]) + 1, v[1] %}{{ a }}{{ b }} {{ 'aaa' | replace('a', 'b', count=v[2]) }}" => "41 bba",
    }
}

#[test]
fn a_missing_field_or_method_is_named_but_no_value_is() {
    let t = Ticket {
        title: "secret",
        ..TICKET
    };
    let failures = [
        (template!(source = "{{ t.titel }}", t), "titel"),
        (template!(source = "{{ t.titel.x }}", t), "titel"),
        (template!(source = "{{ t.titel | upper }}", t), "titel"),
        (template!(source = "{{ t.titel | tojson }}", t), "titel"),
        (template!(source = "{{ t.title ~ t['titel'] }}", t), "titel"),
        (template!(source = "{{ t.title == t.titel }}", t), "titel"),
        (template!(source = "{{ t.titel + 1 }}", t), "titel"),
        (
            template!(source = "{% set x = t.titel %}\n{{ x }}", t),
            "titel",
        ),
        (
            template!(source = "{% for x in t.titel %}{% endfor %}", t),
            "titel",
        ),
        (
            template!(source = "{{ [t] | map(attribute='titel') | join }}", t),
            "titel",
        ),
        (template!(source = "{{ t.title.stirp() }}", t), "stirp"),
        (template!(source = "{{ t.itmes() }}", t), "itmes"),
        (template!(source = "{{ t.strip() }}", t), "strip"),
        (template!(source = "{{ t[t.title] }}", t), "undefined"),
        (
            template!(source = "{{ [1] | map(t.title) }}", t),
            "unknown filter",
        ),
        (
            template!(source = "{{ [1] | sort(**{t.title: 1}) }}", t),
            "sort",
        ),
    ];
    for (result, name) in failures {
        let text = failure(result);
        assert!(text.contains(name) && !text.contains("secret"), "{text}");
    }
}

#[test]
fn large_but_ordinary_renders_are_not_refused() {
    let (text, rows) = ("word\n".repeat(800_000), Vec::from_iter(0..100_000));
    let long = template!(
        source = "{{ text | replace('w', 'W') | indent(2) | trim }}",
        text
    );
    assert_eq!(long.unwrap().text().len(), 7 * 800_000 - 3);
    let indexed = template!(
        source = "{% for n in rows %}{% if rows[n] == n %}{{ n ~ ',' }}{% endif %}{% endfor %}",
        rows,
    );
    assert!(indexed.unwrap().text().ends_with(",99999,"));
}
