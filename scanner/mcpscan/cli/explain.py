"""`mcpscan explain`"""

import os
import sys
from dataclasses import replace
from pathlib import Path

from mcpscan.cli import explaining
from mcpscan.cli.arguments import Parser
from mcpscan.cli.explain_flags import add_explain_flags
from mcpscan.cli.guard import COULD_NOT_RUN, DONE
from mcpscan.cli.output import for_terminal
from mcpscan.cli.progress import progress_bar
from mcpscan.cli.streams import say, write
from mcpscan.explain.cache import Cache
from mcpscan.explain.explainer import Explainer, Wishes, open_explainer
from mcpscan.model.diagnostics import UNREAD_CODES
from mcpscan.model.errors import McpscanError
from mcpscan.model.findings import SEVERITIES
from mcpscan.render.explanations import add_explanations, markdown_blocks
from mcpscan.render.json import to_json
from mcpscan.render.page import Page
from mcpscan.render.text import View, count, visible
from mcpscan.report.loading import is_inventory, load_saved, report_from_dict
from mcpscan.report.report import Report
from mcpscan.report.saving import SCHEMA_VERSION
from mcpscan.tree.clone import is_git_url

_NOTHING = "There are no findings to explain."


def main(argv: list[str]) -> int:
    args = _parser().parse_args(argv)
    if args.interactive and (args.format != "text" or args.show_prompt):
        raise McpscanError("--interactive goes only with --format text, and not with --show-prompt")
    if args.clear_cache or args.cache_stats:
        options = explaining.options_from(args)
        cache = Cache(options.cache_days, options.cache_folder)
        if args.cache_stats:
            return _cache_statistics(cache, args.format)
        write(sys.stdout, f"Removed {count(cache.clear(), 'explanation')} from the cache.\n")
        return DONE
    wishes = explaining.wishes_of(args)
    if args.check:
        return _check(wishes, args.format)
    report = _report(args.target, args.quiet)
    chosen = _chosen(report, args.finding_id)
    unread = {item.path for item in report.diagnostics if item.code in UNREAD_CODES}
    if unread and not args.quiet:
        say(f"warning: the scan could not read {count(len(unread), 'file')} in full")
    if args.show_prompt:
        write(sys.stdout, explaining.prompts_as_json(report, chosen, wishes))
        return DONE
    with open_explainer(wishes, say) as explainer:
        report = explaining.explained(explainer, report, chosen, args.quiet)
        shown = replace(report, findings=tuple(report.findings[index] for index in chosen))
        write(sys.stdout, _rendered(shown, args.format, explainer))
        if args.interactive:
            from mcpscan.cli.follow_up import take_questions

            take_questions(explainer, report)
    if chosen and not args.quiet:
        say(explaining.cost(explainer))
    return DONE


def _parser() -> Parser:
    parser = Parser(
        "mcpscan explain",
        description="Has a model explain findings: what the risk is, and what to change.",
        epilog="Keys come from ANTHROPIC_API_KEY and OPENAI_API_KEY. Ollama needs none.",
    )
    add = parser.add_argument
    add(
        "target",
        nargs="?",
        default=".",
        metavar="TARGET",
        help="a saved JSON report, or a folder to scan (default: this folder)",
    )
    add("--format", choices=("text", "json", "markdown"), default="text", help="default: text")
    add("-i", "--interactive", action="store_true", help="then take follow-up questions")
    add("--quiet", action="store_true", help="show no progress or cost")
    add_explain_flags(parser, optional=False)
    add = parser.add_argument_group("instead").add_mutually_exclusive_group().add_argument
    add("--check", action="store_true", help="test the provider and its fallbacks, at no cost")
    add("--cache-stats", action="store_true", help="describe the cache")
    add("--clear-cache", action="store_true", help="empty the cache")
    return parser


def _report(target: str, quiet: bool) -> Report:
    if not (os.path.isdir(target) or is_git_url(target) or "://" in target):
        return load_saved(Path(target), _scan_report)
    from mcpscan.scanning.api import scan_target
    from mcpscan.scanning.settings import Settings

    with progress_bar("Scanning", quiet=quiet) as progress:
        return scan_target(target, Settings(), repo_config=True, progress=progress)[0]


def _scan_report(data: object) -> Report:
    if is_inventory(data):
        raise McpscanError("explain takes a scan's report, and this is an inventory from discover")
    return report_from_dict(data)


def _chosen(report: Report, ids: list[str] | None) -> list[int]:
    if problem := explaining.unmatched(report, ids or ()):
        hint = "" if report.changes else " (for findings on a change: mcpscan --base REV --explain)"
        raise McpscanError(problem + hint)
    findings = report.findings
    chosen = explaining.named_findings(report, ids) if ids else range(len(findings))
    return sorted(chosen, key=lambda index: -SEVERITIES.index(findings[index].severity))


def _rendered(report: Report, name: str, explainer: Explainer) -> str | bytes:
    if name == "json":
        budget = explainer.switchboard.budget
        usage = {"calls": budget.calls, "tokens_used": budget.tokens}
        findings = report.to_dict()["findings"]
        document = {"schema_version": SCHEMA_VERSION, "findings": findings, "usage": usage}
        return to_json(document).encode()
    if not report.findings:
        return f"{_NOTHING}\n"
    if name == "markdown":
        return ("\n\n".join(markdown_blocks(report.findings)) + "\n").encode()
    page = Page(for_terminal(View()))
    add_explanations(page, report.findings, verbose=True)
    return page.text()


def _check(wishes: Wishes, format_name: str) -> int:
    with open_explainer(wishes, say) as explainer:
        results = list(explainer.check())
    if format_name == "json":
        rows = [{"provider": r.provider.name, "model": r.model, "error": e} for r, e in results]
        write(sys.stdout, to_json({"providers": rows}))
    else:
        write(sys.stdout, "".join(visible(f"{r}: {e or 'ok'}") + "\n" for r, e in results))
    return COULD_NOT_RUN if any(error for _, error in results) else DONE


def _cache_statistics(cache: Cache, format_name: str) -> int:
    facts = {"folder": str(cache.folder), **cache.statistics()._asdict()}
    lines = (f"{name:8} {visible(str(value))}\n" for name, value in facts.items())
    write(sys.stdout, to_json(facts) if format_name == "json" else "".join(lines))
    return DONE
