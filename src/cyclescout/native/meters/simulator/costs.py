"""For the in-order model: joins what an instruction does, from its instruction set, with what a target charges."""

from cyclescout.native.isa import Instruction
from cyclescout.native.isa.model import Access, register_mask
from cyclescout.native.meters.simulator.engine import CostedInstruction, PipelineRules, Trait
from cyclescout.native.targets.in_order import Forwarding, Pairing
from cyclescout.native.targets.schema import MULTIPLIER_CLASSES, Cost, Target

PREDICTORS = (None, "last-backward", "counters")
_NO_BANK, _UNKNOWN_BANK = 0, 1
_SINGLE_LOADS = ("load", "load_narrow")
_BRANCHES = ("branch", "compare_branch")
_JUMPS = ("jump", "call", "jump_register", "return", "load_pc", "table_branch", "jal", "jalr")
_OVERLAPPED_BY_CLASS = {"it": Trait.NARROW, "nop": Trait.SINGLE_LOAD | Trait.INDEXED_STORE}


def pipeline_rules(target: Target) -> PipelineRules:
    pipeline, forwarding, predictor = target.pipeline, target.forwarding or Forwarding(), target.predictor
    rules = PipelineRules(
        address_stall=pipeline.address_stall,
        fetch_queue_stall=pipeline.fetch_queue_stall or 0,
        load_after_store_stall=pipeline.load_after_store_stall or 0,
        write_back_stall=pipeline.write_back_stall or 0,
        return_stall=pipeline.return_stall or 0,
        early_operands=forwarding.early_operands,
        load_to_multiplier=forwarding.load_to_multiplier,
        flags_stall=target.pairing.flags_stall if target.pairing else 0,
        early_flags=1,
    )
    if predictor:
        rules.miss_penalty = rules.early_miss_penalty = predictor.miss_penalty
        if predictor.early_flags:
            rules.early_miss_penalty, rules.early_flags = predictor.early_miss_penalty, predictor.early_flags
    lead = max(rules.early_operands, rules.load_to_multiplier, rules.early_flags - 1)
    rules.lookback = lead + 1 if target.pairing else lead
    return rules


def predictor_number(target: Target) -> int:
    return PREDICTORS.index(target.predictor.kind if target.predictor else None)


def held_cycles(cost: Cost, instruction: Instruction) -> int:
    """How long it holds the pipeline, apart from stalls."""
    words = instruction.access.words if instruction.access else 0
    further_groups = (words - 1) // cost.words_per_cycle if cost.words_per_cycle else 0
    return cost.cycles + (cost.per_word or 0) * words + further_groups


def straddles(instruction: Instruction) -> bool:
    return instruction.address % 4 + instruction.size_bytes > 4


def costed(target: Target, instruction: Instruction, kind: str) -> CostedInstruction:
    """`kind` is its class, which the target must have. The probe is left empty."""
    cost, access, flags = target.cost_of(kind), instruction.access, target.instruction_set.flags_mask
    forwarding, pairing = target.forwarding or Forwarding(), target.pairing or Pairing()
    address = register_mask((access.base, access.index)) & instruction.reads if access else 0
    condition = instruction.reads & flags if kind in _BRANCHES else 0
    early = address | instruction.shifted
    late, late_by = instruction.accumulators, forwarding.late_accumulator
    if access and access.is_store:
        late, late_by = register_mask(access.registers) & instruction.reads, forwarding.late_store_data
        late = late if access.words == 1 else 0
    # Whether a guarded instruction runs is not known yet, so it overlaps neither of its neighbours.
    may_overlap = cost.pipelined is not None and not instruction.is_guarded
    return CostedInstruction(
        reads=instruction.reads & ~(late | condition),
        early_reads=early,
        late_reads=late,
        address_reads=address,
        condition_reads=condition,
        writes=instruction.writes,
        prompt_writes=_prompt_writes(cost, instruction, access) if access else 0,
        flag_writes=instruction.writes & flags,
        cycles=held_cycles(cost, instruction),
        pipelined_cycles=cost.pipelined or 0,
        taken_penalty=(cost.taken or cost.cycles) - cost.cycles,
        late_by=late_by,
        result_delay=(cost.latency or cost.cycles) - cost.cycles,
        multiplier_delay=(cost.interval or cost.cycles) - cost.cycles,
        traits=_traits(target, instruction, kind),
        overlaps=_OVERLAPPED_BY_CLASS.get(kind, Trait.SINGLE_LOAD) if may_overlap else 0,
        units=sum(1 << number for number, group in enumerate(pairing.apart) if kind in group),
        bank=_bank(access) if access and pairing.banked_loads and kind in _SINGLE_LOADS else _NO_BANK,
    )


def _prompt_writes(cost: Cost, instruction: Instruction, access: Access) -> int:
    """A base that it moves on, and the words that it loads before its last cycle."""
    if access.is_computed:
        return 0
    group = cost.words_per_cycle or 1
    return instruction.writes & ~register_mask(access.registers[(access.words - 1) // group * group :])


def _bank(access: Access) -> int:
    if access.index is not None:
        return _UNKNOWN_BANK
    base = 1 if access.base is None else 2 + access.base
    return 2 * base + (access.offset >> 2 & 1)


def _traits(target: Target, instruction: Instruction, kind: str) -> int:
    access, pairing, is_narrow = instruction.access, target.pairing, instruction.size_bytes == 2
    surely_runs = not instruction.is_guarded
    pairs = pairing is not None and kind not in pairing.alone and (is_narrow or not pairing.narrow_only)
    is_had = {
        Trait.SINGLE_LOAD: kind in _SINGLE_LOADS and surely_runs,
        Trait.NARROW: is_narrow,
        Trait.COMPUTES: access is None,
        Trait.CALLS: instruction.is_call,
        Trait.READS_MEMORY: access is not None and not access.is_store and surely_runs,
        Trait.PLAIN_STORE: kind == "store" and surely_runs,
        Trait.INDEXED_STORE: kind == "store_indexed" and surely_runs,
        Trait.RETURNS: kind == "return",
        Trait.STRADDLES: straddles(instruction),
        Trait.USES_MULTIPLIER: kind in MULTIPLIER_CLASSES,
        Trait.MAY_LEAD: pairs and kind not in _JUMPS,
        Trait.MAY_FOLLOW: pairs and pairing is not None and (pairing.second is None or kind in pairing.second),
        Trait.MAY_RUN_EARLY: target.forwarding is not None and kind in target.forwarding.early_classes and surely_runs,
        Trait.BRANCHES: kind in _BRANCHES,
        Trait.GOES_BACK: instruction.goes_back,
    }
    return sum(trait.value for trait, applies in is_had.items() if applies)
