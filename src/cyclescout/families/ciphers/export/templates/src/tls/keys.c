#include "tls/session.h"

enum { HASH_BYTES = 32 };

static const char CLIENT_LABEL[] = "client finished", SERVER_LABEL[] = "server finished";

static bool is_valid(const cyclescout_tls_stage *stage, const cyclescout_tls_handshake *handshake)
{
    return stage && handshake &&
           (handshake->role == CYCLESCOUT_TLS_CLIENT || handshake->role == CYCLESCOUT_TLS_SERVER) &&
           handshake->extended_master_secret <= 1 && handshake->encrypt_then_mac <= 1;
}

/* In constant time. */
static CS_ROUTINE bool is_set(const uint8_t *bytes, size_t length)
{
    uint32_t any = 0;
    for (size_t i = 0; i < length; i++)
        any = cs_opaque(any | bytes[i]);
    return any != 0;
}

static bool has_own_random(const cyclescout_tls_handshake *handshake)
{
    const bool is_server = handshake->role == CYCLESCOUT_TLS_SERVER;
    return is_set(is_server ? handshake->server_random : handshake->client_random, CS_TLS_RANDOM_BYTES);
}

static cs_tls_terms terms_of(const cyclescout_tls_handshake *handshake, const uint8_t *session_hash)
{
    return (cs_tls_terms){handshake->client_random, handshake->server_random, session_hash,
                          handshake->role == CYCLESCOUT_TLS_SERVER, handshake->encrypt_then_mac};
}

cyclescout_status cyclescout_tls_derive_master(const cyclescout_tls_stage *stage, cyclescout_tls_handshake *handshake,
                                               cyclescout_bytes premaster, cyclescout_bytes session_hash)
{
    if (!is_valid(stage, handshake) || !premaster.data || (session_hash.length && !session_hash.data))
        return CYCLESCOUT_BAD_ARGUMENT;
    if (!premaster.length || session_hash.length != (handshake->extended_master_secret ? HASH_BYTES : 0u))
        return CYCLESCOUT_WRONG_LENGTH;
    if (!has_own_random(handshake))
        return CYCLESCOUT_WRONG_STATE;
    const cs_tls_terms terms = terms_of(handshake, session_hash.length ? session_hash.data : NULL);
    cs_tls_master_secret(stage->suite, handshake->master_secret, premaster.data, premaster.length, &terms);
    cyclescout_wipe_frames(stage->keys_stack_bytes);
    return CYCLESCOUT_OK;
}

static cyclescout_status admit_finished(const cyclescout_tls_stage *stage, const cyclescout_tls_handshake *handshake,
                                        cyclescout_bytes messages_hash, const uint8_t *verify_data, size_t length)
{
    if (!is_valid(stage, handshake) || !messages_hash.data || !verify_data)
        return CYCLESCOUT_BAD_ARGUMENT;
    if (messages_hash.length != HASH_BYTES || length != CYCLESCOUT_TLS_FINISHED_BYTES)
        return CYCLESCOUT_WRONG_LENGTH;
    return is_set(handshake->master_secret, CS_TLS_MASTER_BYTES) ? CYCLESCOUT_OK : CYCLESCOUT_WRONG_STATE;
}

static void compute_finished(const cyclescout_tls_stage *stage, const cyclescout_tls_handshake *handshake,
                             bool of_server, const uint8_t *messages_hash, uint8_t *verify_data)
{
    const cs_tls_seed seed = {of_server ? SERVER_LABEL : CLIENT_LABEL, sizeof CLIENT_LABEL - 1, messages_hash, NULL};
    cs_tls_prf(stage->suite->prf, verify_data, CYCLESCOUT_TLS_FINISHED_BYTES, handshake->master_secret,
               CS_TLS_MASTER_BYTES, &seed);
}

cyclescout_status cyclescout_tls_finished(const cyclescout_tls_stage *stage, const cyclescout_tls_handshake *handshake,
                                          cyclescout_bytes messages_hash, uint8_t *verify_data, size_t length)
{
    const cyclescout_status status = admit_finished(stage, handshake, messages_hash, verify_data, length);
    if (status != CYCLESCOUT_OK)
        return status;
    compute_finished(stage, handshake, handshake->role == CYCLESCOUT_TLS_SERVER, messages_hash.data, verify_data);
    cyclescout_wipe_frames(stage->keys_stack_bytes);
    return CYCLESCOUT_OK;
}

/* Not inlined, so that the right value lies in a frame that is wiped. */
static CS_ROUTINE bool is_peers_finished(const cyclescout_tls_stage *stage, const cyclescout_tls_handshake *handshake,
                                         const uint8_t *messages_hash, const uint8_t *given)
{
    uint8_t difference[CYCLESCOUT_TLS_FINISHED_BYTES];
    compute_finished(stage, handshake, handshake->role != CYCLESCOUT_TLS_SERVER, messages_hash, difference);
    for (size_t i = 0; i < sizeof difference; i++)
        difference[i] ^= given[i];
    return !is_set(difference, sizeof difference);
}

cyclescout_status cyclescout_tls_check_finished(const cyclescout_tls_stage *stage,
                                                const cyclescout_tls_handshake *handshake,
                                                cyclescout_bytes messages_hash, cyclescout_bytes verify_data)
{
    const cyclescout_status status =
        admit_finished(stage, handshake, messages_hash, verify_data.data, verify_data.length);
    if (status != CYCLESCOUT_OK)
        return status;
    const bool is_right = is_peers_finished(stage, handshake, messages_hash.data, verify_data.data);
    cyclescout_wipe_frames(stage->keys_stack_bytes);
    return is_right ? CYCLESCOUT_OK : CYCLESCOUT_BAD_TAG;
}

void cyclescout_tls_forget(cyclescout_tls_handshake *handshake)
{
    if (handshake)
        cyclescout_wipe_memory(handshake, sizeof *handshake);
}

cyclescout_status cyclescout_tls_start(cyclescout_tls_session *session, size_t session_length,
                                       const cyclescout_tls_stage *stage, cyclescout_tls_handshake *handshake)
{
    if (!session || (uintptr_t)session % _Alignof(cyclescout_tls_session) || !is_valid(stage, handshake))
        return CYCLESCOUT_BAD_ARGUMENT;
    if (session_length < stage->session_length)
        return CYCLESCOUT_SHORT_WORKSPACE;
    if (cyclescout_tls_state_of(session) || !has_own_random(handshake) ||
        !is_set(handshake->master_secret, CS_TLS_MASTER_BYTES))
        return CYCLESCOUT_WRONG_STATE;

    const cs_tls_terms terms = terms_of(handshake, NULL);
    cs_tls_set_keys(stage->suite, cyclescout_tls_directions(session), handshake->master_secret, &terms);
    cyclescout_wipe_frames(stage->keys_stack_bytes);
    cyclescout_wipe_memory(handshake->client_random, sizeof handshake->client_random);
    cyclescout_wipe_memory(handshake->server_random, sizeof handshake->server_random);
    *(cyclescout_tls_state *)(void *)session = (cyclescout_tls_state){session, stage, false};
    return CYCLESCOUT_OK;
}

void cyclescout_tls_end(cyclescout_tls_session *session)
{
    const cyclescout_tls_state *state = cyclescout_tls_state_of(session);
    if (state)
        cyclescout_wipe_memory(session, state->stage->session_length * sizeof *session);
}
