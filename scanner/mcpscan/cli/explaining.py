"""The steps that `explain` and `scan --explain` share."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Sequence

from mcpscan.cli.progress import progress_bar
from mcpscan.cli.streams import say, write
from mcpscan.explain.explainer import Explainer, Wishes, bodies_to_send, open_explainer
from mcpscan.explain.options import PATH_KEYS, Options, chosen_options
from mcpscan.explain.own_files import check_outside, read_template
from mcpscan.explain.prompt import Style
from mcpscan.identity.seal import seal_name
from mcpscan.model.errors import McpscanError
from mcpscan.render.json import to_json
from mcpscan.render.text import count
from mcpscan.report.report import Report
from mcpscan.scanning.settings.user import user_folder

_LANGUAGE = re.compile(r"[A-Za-z][\w+#. -]{0,29}", re.ASCII)
_OTHER_WAYS = "set a key, or use a local model with --provider ollama"


def wishes_of(args: argparse.Namespace) -> Wishes:
    """Called before the scan, so that a mistake costs no time."""
    language = args.code_lang
    if language is not None and not (_LANGUAGE.fullmatch(language) and seal_name(language) != "*"):
        raise McpscanError("--code-lang takes a language's name, such as python or typescript")
    options = options_from(args)
    if not (args.no_cache or options.cache_folder):
        user_folder("cache")
    style = Style(args.audience or "intermediate", options.language)
    if options.prompt_template:
        check_outside(options.prompt_template, args.target, "the prompt template")
        style = style._replace(template=read_template(options.prompt_template))
    if options.cache_folder and not args.no_cache:
        check_outside(options.cache_folder, args.target, "the cache folder")
    return Wishes(options, style, language and language.strip().lower(), not args.no_cache)


def options_from(args: argparse.Namespace) -> Options:
    keys = ("model", "max-calls", "language", *PATH_KEYS)
    return chosen_options(args.provider, {k: getattr(args, k.replace("-", "_")) for k in keys})


def named_findings(report: Report, ids: Sequence[str]) -> list[int]:
    return [n for n, f in enumerate(report.findings) if f.id in ids or f.rule in ids]


def unmatched(report: Report, ids: Sequence[str]) -> str | None:
    rules = sorted({finding.rule for finding in report.findings})
    known = {*rules, *(finding.id for finding in report.findings)}
    missing = [name for name in ids if name not in known]
    if not missing:
        return None
    shown = missing[0] if re.fullmatch("[0-9a-f]{16}", missing[0]) else seal_name(missing[0])
    found = f"there are findings of {', '.join(rules[:30])}" if rules else "there are no findings"
    return f"no finding or rule has the id '{shown}'; {found}"


def prompts_as_json(report: Report, chosen: Sequence[int], wishes: Wishes) -> bytes:
    return to_json(bodies_to_send(report, chosen, wishes)).encode()


def explained(explainer: Explainer, report: Report, chosen: Sequence[int], quiet: bool) -> Report:
    """Says why findings went unexplained even when quiet, since explanations were asked for."""
    with progress_bar("Explaining", quiet=quiet) as progress:
        report = explainer.explain(report, chosen, progress)
    reasons = Counter(filter(None, (report.findings[index].explanation_error for index in chosen)))
    for reason, number in reasons.items():
        hint = f" ({_OTHER_WAYS})" if reason.endswith("is not set") else ""
        say(f"{count(number, 'finding')} not explained: {reason}{hint}")
    if explainer.cache and explainer.cache.problem and not quiet:
        say(f"warning: {explainer.cache.problem}")
    return report


def cost(explainer: Explainer) -> str:
    budget = explainer.switchboard.budget
    spent = f"{count(budget.tokens, 'token')} used in {count(budget.calls, 'call')}"
    kept = explainer.from_cache
    return f"{spent}; {count(kept, 'explanation')} from the cache" if kept else spent


def explain_scan(report: Report, args: argparse.Namespace, wishes: Wishes) -> tuple[Report, str]:
    """The report, and a line on the cost. Nothing here may change how the scan ends."""
    if args.finding_id:
        chosen = named_findings(report, args.finding_id)
        if problem := unmatched(report, args.finding_id):
            say(f"warning: {problem}")
    else:
        chosen = [index for index, finding in enumerate(report.findings) if finding.counts]
    if args.show_prompt:
        write(sys.stderr, prompts_as_json(report, chosen, wishes))
        return report, ""
    try:
        with open_explainer(wishes, say) as explainer:
            return explained(explainer, report, chosen, args.quiet), cost(explainer)
    except Exception as error:
        say(f"no explanations: internal error: {type(error).__name__}")
        return report, ""
