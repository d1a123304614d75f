"""The service's fixed limits. Those on queue length and job time are settings; a space limits its keys and data."""

from cyclescout.common.documents import MAX_DOCUMENT_BYTES

MAX_BODY_BYTES = MAX_DOCUMENT_BYTES
MAX_PROGRAM_BYTES = 16 << 20
MAX_PROGRAM_BODY_BYTES = MAX_PROGRAM_BYTES + MAX_BODY_BYTES
MAX_PROGRAM_CYCLES = 10**10
MAX_WAITING_PROGRAMS = 64
"""These four are of ELF files that are sent to be measured."""
MAX_NESTING = 32
MAX_KEY_BITS = 1 << 16
"""Each space sets a lower limit of its own."""
MAX_BATCH_MEMBERS = 1000
MAX_PAGE_ITEMS = 1000
MAX_STORED_TARGETS = 1000
MAX_WAITING_EXPORTS = 16
MAX_EXPORT_WAIT_S = 600
"""For a worker to take it."""
MAX_ATTEMPTS = 5
"""How often a job is started before the loss of its workers fails it."""
