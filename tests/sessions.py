"""Drive a session as a host would."""

from urllib.parse import parse_qsl

from perce.session import drawing
from perce.session.messages import handle
from perce.session.session import Session

TABLE = (
    "id;Maß;b;c;Art\n"
    + "".join(f"{k};{k % 5},5;{k % 3};{k // 10};{'ABC'[k // 10]}\n" for k in range(30))
    + "30;1,5;;0;A\n"
).encode()


def opened(link="", page="playground"):
    session = Session()
    session.enter(page, dict(parse_qsl(link)))
    return session


def send(session, action, *args, **more):
    handle(session, {"do": action, "args": list(args), **more})


def scene(session):
    return drawing.scene(session, lambda *told: None)


def flat(controls):
    found = {}
    for control in filter(None, controls):
        found |= {control.label: control} | flat(control.parts())
    return found


def use(session, controls, label, *value):
    send(session, *flat(controls)[label].sends, *value)
