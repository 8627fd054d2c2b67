"""The one page that is shown before sign-in. It loads nothing, as all else is behind it."""

from mapcheck.components.common.elements import element
from mapcheck.components.report.markup import markup

_STYLE = """
:root { color-scheme: light dark; font: 15px / 1.4 Inter, system-ui, sans-serif; }
body { display: grid; place-items: center; min-height: 90vh; margin: 0;
  background: light-dark(#f3f5f8, #10141a); color: light-dark(#1b2330, #e8ecf2); }
form { display: grid; gap: 0.9rem; width: min(21rem, 78vw); padding: 1.6rem; border-radius: 8px;
  border: 1px solid light-dark(#dde2e9, #303845); background: light-dark(#fff, #191e26); }
h1, p { margin: 0; }
h1 { font-size: 1.3rem; }
label { display: grid; gap: 0.2rem; }
input, button { min-width: 0; padding: 0.5rem; border: 1px solid #8888; border-radius: 6px;
  font: inherit; }
button { border: 0; background: #3455d1; color: #fff; font-weight: 600; cursor: pointer; }
small { color: light-dark(#586374, #9aa5b5); }
[role=alert] { color: light-dark(#a63a00, #ffa26b); }
"""


def sign_in_page(hours: int, name: str = "", problem: str = "") -> str:
    who = element("input", name="name", value=name, autocomplete="username", autofocus=not name)
    password = element(
        "input",
        name="password",
        type="password",
        autocomplete="current-password",
        required=True,
        autofocus=bool(name),
    )
    form = element(
        "form",
        element("h1", "Sign in to mapcheck"),
        element("label", "Your name", who, element("small", "It goes on the claims that you run.")),
        element("label", "The team’s password", password),
        element("p", problem, role="alert") if problem else None,
        element("button", "Sign in"),
        element("small", f"You stay signed in for {hours} hours."),
        method="post",
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>Sign in · mapcheck</title><link rel="icon" href="data:,"><style>{_STYLE}</style>'
        f"</head><body>{markup(element('main', form))}</body></html>\n"
    )
