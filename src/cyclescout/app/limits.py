"""The service's fixed limits. Those on queue length and job time are settings; a space limits its keys and data."""

from cyclescout.common.documents import MAX_DOCUMENT_BYTES

MAX_BODY_BYTES = MAX_DOCUMENT_BYTES
MAX_NESTING = 32
MAX_KEY_BITS = 1 << 16
"""Each space sets a lower limit of its own."""
MAX_BATCH_MEMBERS = 1000
MAX_PAGE_ITEMS = 1000
MAX_STORED_TARGETS = 1000
MAX_ATTEMPTS = 5
"""How often a job is started before the loss of its workers fails it."""
