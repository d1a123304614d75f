/* What lies behind the opaque TLS types of cyclescout.h. */
#ifndef CYCLESCOUT_TLS_SESSION_H
#define CYCLESCOUT_TLS_SESSION_H

#include "api/wipe.h"
#include "cyclescout.h"
#include "symmetric/tls/tls.h"

struct cyclescout_tls_stage {
    const cs_tls_suite *suite;
    size_t session_length;
    size_t keys_stack_bytes, seal_stack_bytes, open_stack_bytes;
};

/* Its head has one size on all machines, so that the header can state a session's length. */
enum { CYCLESCOUT_TLS_HEAD_BYTES = 24 };

typedef struct {
    const void *home; /* its own address while it is in use, which no copy has */
    const cyclescout_tls_stage *stage;
    bool has_failed;
} cyclescout_tls_state;

_Static_assert(sizeof(cyclescout_tls_state) <= CYCLESCOUT_TLS_HEAD_BYTES, "the head must fit before the directions");
_Static_assert(CYCLESCOUT_TLS_DATA_OFFSET == CS_TLS_HEADROOM, "a buffer is the library's room");

/* Null unless the session is in use. */
CS_INLINE cyclescout_tls_state *cyclescout_tls_state_of(cyclescout_tls_session *session)
{
    cyclescout_tls_state *state = (void *)session;
    return state && state->home == state ? state : NULL;
}

CS_INLINE void *cyclescout_tls_directions(cyclescout_tls_session *session)
{
    return session + CYCLESCOUT_TLS_HEAD_BYTES / sizeof *session;
}

#endif
