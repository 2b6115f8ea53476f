"""An audit as files to send: JSON, Markdown and one self-contained HTML page."""

import base64
import io
import json
import re
from collections import Counter
from pathlib import Path

import jinja2

import neurospec.report.counting
import neurospec.report.training  # noqa: F401  (these two register the figures of exhibits)
from neurospec.claims.catalogue import Paper
from neurospec.claims.claim import VERDICTS, Claim
from neurospec.claims.runner import Audit, Result
from neurospec.files import PathLike, write_atomically
from neurospec.report import claims, html, markdown
from neurospec.report.page import figures, record

HERE = Path(__file__).parent
MEANINGS = {
    "proved": "A symbolic or solver proof covers every case, given the claims that it names.",
    "holds": "No counterexample among the cases checked. This is evidence, not proof.",
    "refuted": "A counterexample was found. The smallest is shown, with a command that reproduces it.",
    "inconclusive": "The check could not decide. The claim may well be true.",
}


def write(audit: Audit, folder: PathLike, name: str) -> None:
    """Write NAME.json, NAME.md and NAME.html. All three are made before any file is touched."""
    contents = {
        "json": json.dumps(record(audit), indent=1, ensure_ascii=False) + "\n",
        "md": _render("report.md.jinja", audit),
        "html": _render("report.html.jinja", audit),
    }
    for suffix, content in contents.items():
        write_atomically(Path(folder, f"{name}.{suffix}"), content)


def _render(template: str, audit: Audit) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "templates"),
        autoescape=template.endswith(".html.jinja"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"md": markdown.escape, "as_markdown": markdown.render, "as_html": html.render}
    environment.filters |= {"details": claims.details, "headline": claims.headline, "pictures": _pictures}
    return environment.get_template(template).render(
        audit=audit,
        tally=claims.tally(audit),
        meanings=MEANINGS,
        counts={verdict: Counter(result.verdict for result in audit)[verdict] for verdict in VERDICTS},
        anchors=_anchors(audit),
        findings=lambda paper: _findings(audit, paper),
        standing=lambda paper: _standing(audit, paper),
        katex=_katex,
    )


def _findings(audit: Audit, paper: Paper) -> list[tuple[Result, str, str]]:
    """Each with its place and its text. A recorded finding is told only if the check has borne it out."""
    told = []
    for claim in sorted(paper.claims, key=lambda claim: bool(_reading(audit, claim))):
        result = audit[claim.id]
        place = claim.place + _reading(audit, claim) if claim.place else claim.id
        if claim.finding and not result.surprise:
            told.append((result, place, claim.finding))
        elif result.is_news or (result.verdict == "refuted" and not any(c.finding for c in paper.claims)):
            told.append((result, place, " ".join([result.evidence.summary, *result.evidence.diagnosis])))
    return told


def _reading(audit: Audit, claim: Claim) -> str:
    """Words that mark a variant, such as `cor-5.2.1/literal`, and nothing for the statement itself."""
    plain, _, variant = claim.id.partition("/")
    if variant == "literal":
        return ", read literally"
    return ", in one reading" if variant and plain in audit.results else ""


def _standing(audit: Audit, paper: Paper) -> str:
    """How the claims fare as their context has them, without the variants."""
    verdicts = Counter(audit[claim.id].verdict for claim in paper.claims if not _reading(audit, claim))
    good = verdicts["holds"] + verdicts["proved"]
    return (
        f"Of {verdicts.total()} statements, each read in its context, {good} hold or are proved. "
        f"Refuted: {verdicts['refuted']}. Inconclusive: {verdicts['inconclusive']}."
    ) * (verdicts.total() > 1)


def _anchors(audit: Audit) -> dict[str, str]:
    """For each id, a distinct name that is safe in a link."""
    anchors: dict[str, str] = {}
    for id in audit.results:
        anchor = re.sub(r"[^a-z0-9.]+", "-", id.lower()).strip("-") or "claim"
        anchors[id] = f"{anchor}_{len(anchors)}" if anchor in anchors.values() else anchor
    return anchors


def _pictures(result: Result) -> dict[str, str]:
    pictures = {}
    for exhibit in result.evidence.exhibits:
        for caption, figure in figures(exhibit).items():
            image = io.BytesIO()
            figure.savefig(image, format="webp", dpi=100, pil_kwargs={"quality": 85})
            pictures[caption] = _data_uri("image/webp", image.getvalue())
    return pictures


def _katex() -> dict[str, str]:
    """KaTeX with its fonts inside its style sheet, so that the page needs no other file."""
    folder = HERE / "katex"

    def inlined(face: re.Match[str]) -> str:
        font = folder / face[2]
        return f"{face[1]}src:url({_data_uri('font/woff2', font.read_bytes())})}}" if font.exists() else ""

    style, script, licence = (
        (folder / name).read_text("utf-8") for name in ("katex.min.css", "katex.min.js", "LICENSE")
    )
    style = re.sub(r"(@font-face\{[^}]*?)src:url\(([^)]*)\)[^}]*\}", inlined, style)
    return {"style": style, "script": script, "licence": licence}


def _data_uri(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
