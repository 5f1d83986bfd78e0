use mcp_prompt::template;

struct Opaque;

fn main() {
    let (code, language, path) = ("x", "rust", "templates/plain.md");
    let _ = template!("templates/absent.md", code);
    let _ = template!("templates/syntax.md", code);
    let _ = template!(source = "{{ cdoe }}", code);
    let _ = template!(source = "{{ code }} {{ author }}", code);
    let _ = template!(source = "{{ author }}", code);
    let _ = template!("templates/plain.md", code, language);
    let _ = template!("templates/plain.md", code, code = 1);
    let _ = template!("templates/plain.md", code = Opaque);
    let _ = template!("templates/plain.md", code.trim());
    let _ = template!(path, code);
    let _ = template!(source = "{{ new_message('system') }}");
    let _ = template!(source = " ");
}
