"""The notes that a workflow requires: which are due, whether each counts, and who may write it."""

from workseal.refusals import Cause, Code, Obstacle
from workseal.rules.config.model import Approval, NoteRule
from workseal.rules.trust.actors import Access, Actor, needs
from workseal.rules.work.items import Item
from workseal.rules.work.notes import ExpectedNote, NoteHead
from workseal.rules.work.roles import Role, Trigger, passed
from workseal.rules.work.situations import Situation

NOT_APPROVED = "not yet approved"
OWN_WORK = "written by someone who worked on the item"


def due(situation: Situation, trigger: Trigger) -> list[NoteRule]:
    """The required notes of each role that a forward move leaves or skips.

    Submitted work needs its work notes again to complete, since one may have been rewritten,
    rejected or withdrawn during the review.
    """
    roles = set(passed(situation.item.role, trigger))
    if Role.REVIEW in roles and situation.item.submitted_seq:
        roles.add(Role.WORK)
    required = (rule for rule in situation.workflow.notes if rule.required)
    return [r for r in required if r.role in roles or (r.also_in_work and Role.WORK in roles)]


def shortfall(rule: NoteRule, situation: Situation) -> str | None:
    """Why the note under this key doesn't count; None if it does."""
    if (note := situation.notes.get(rule.key)) is None:
        return "missing"
    if note.is_blank:
        return "blank"
    if not note.is_valid(situation.now):
        return "outside its validity window"
    if why := _why_outdated(rule, note, situation):
        return why
    if rule.independent and not situation.workers.isdisjoint((note.party, note.endorser_party)):
        return OWN_WORK
    if rule.independent and rule.role is Role.REVIEW and (key := _rewritten_by(note, situation)):
        return f"written by someone who rewrote {key} after the work was submitted"
    if rule.approval is not Approval.NONE and not note.is_approved_for(rule):
        return NOT_APPROVED + (" by a person" if rule.approval is Approval.PERSON else "")
    return None


def _why_outdated(rule: NoteRule, note: NoteHead, situation: Situation) -> str | None:
    """A work note counts for one round. A review is of one submission, with its work notes."""
    item, seq = situation.item, note.attribution.seq
    if rule.is_work_note and seq < item.round_seq:
        return "written before the item was last returned or reopened"
    if rule.role is not Role.REVIEW:
        return None
    is_submitted = item.unpaused_role in (Role.REVIEW, Role.TERMINAL)
    if not is_submitted or seq < item.submitted_seq:
        return "written before the work was last submitted"
    for work in situation.workflow.required_work_notes:
        if work.key in situation.notes and _came_after(situation.notes[work.key], note):
            return f"written before {work.key} was rewritten"
    return None


def _rewritten_by(review: NoteHead, situation: Situation) -> str | None:
    """The key of a work note that the reviewer has replaced, and so would be reviewing itself."""
    for rule in situation.workflow.required_work_notes:
        note = None if rule.independent else situation.notes.get(rule.key)
        is_late = note and 0 < situation.item.submitted_seq < note.attribution.seq
        if note and is_late and note.party == review.party:
            return rule.key
    return None


def _came_after(note: NoteHead, review: NoteHead) -> bool:
    """Whether the note was written, was endorsed or came into force after the review."""
    by, reviewed = note.attribution, review.attribution
    is_endorsed_later = (by.endorsed_seq or 0) > (reviewed.endorsed_seq or reviewed.seq)
    return by.seq > reviewed.seq or is_endorsed_later or not note.has_begun(reviewed.at)


def expected_in(situation: Situation) -> list[ExpectedNote]:
    return [expected(rule, situation) for rule in situation.workflow.notes]


def expected(rule: NoteRule, situation: Situation) -> ExpectedNote:
    why_not = shortfall(rule, situation)
    return ExpectedNote(
        rule.key,
        rule.role,
        rule.required,
        rule.description,
        rule.guidance,
        rule.skill,
        rule.max_length,
        needs_approval=rule.approval is not Approval.NONE,
        is_met=why_not is None,
        shortfall=why_not if rule.key in situation.notes else None,
    )


def may_write(writer: Actor, rule: NoteRule, item: Item, holder: Actor) -> Obstacle | None:
    """While an item is held in WORK, its required work notes are its holder's to write."""
    is_holders = rule.required and rule.is_work_note and not rule.independent
    may_anyway = writer.party == holder.party or writer.has(Access.MAINTAIN)
    if may_anyway or not (is_holders and item.role is Role.WORK):
        return None
    return Obstacle(
        Code.NOT_HOLDER,
        message=f"{item.id} is held by {holder.name}, so its note {rule.key} is theirs to write.",
        remedy="Write a note with no key, or send one to the item's inbox.",
        ids=(item.id, holder.id),
    )


def may_supersede(
    writer: Actor, note: NoteHead, author: Actor, situation: Situation
) -> Obstacle | None:
    """Nobody supersedes an actor with more access, unless that note is outdated."""
    rule, item = situation.workflow.rule_for(note.key), situation.item
    if rule and _why_outdated(rule, note, situation):
        return None
    return needs(writer, author.access, f"Superseding this note by {author.name}", item.id)


def may_overrule(actor: Actor, note: NoteHead, situation: Situation) -> Obstacle | None:
    """Whoever worked on an item can't supersede or reject another party's independent note."""
    rule = situation.workflow.rule_for(note.key)
    if (
        not (rule and rule.independent)
        or note.party == actor.party
        or not situation.is_worker(actor)
    ):
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{actor.name} worked on {situation.item.id}, "
        f"and so can't set aside another's {rule.key}, which is an independent note.",
        remedy="Answer it in a note with no key, or in the summary of your next move.",
        ids=(note.id,),
        cause=Cause.OWN_WORK,
    )
