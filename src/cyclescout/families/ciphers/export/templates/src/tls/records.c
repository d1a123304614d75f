#include "tls/session.h"

enum { TAG_BYTES = 16, VERSION_BYTE = 3, MAX_FRAGMENT_BYTES = CYCLESCOUT_TLS_MAX_DATA_BYTES + 2048 };

static bool is_known_type(uint8_t type)
{
    return type >= CYCLESCOUT_TLS_ALERT && type <= CYCLESCOUT_TLS_APPLICATION_DATA;
}

/* Whether the input is at its place in an aligned buffer, or apart from it. */
static bool is_placed(cyclescout_bytes input, const uint8_t *buffer, size_t buffer_bytes, size_t offset)
{
    const uintptr_t start = (uintptr_t)input.data, buffer_start = (uintptr_t)buffer;
    if (!input.data || !buffer || buffer_start % 4)
        return false;
    return start == buffer_start + offset ||
           (start >= buffer_start ? start - buffer_start >= buffer_bytes : buffer_start - start >= input.length);
}

/* The ciphers read words, so an input that is aligned otherwise than its place in the buffer goes there first. */
static const uint8_t *aligned_like(uint8_t *place, cyclescout_bytes input)
{
    if (((uintptr_t)input.data - (uintptr_t)place) % 4 == 0)
        return input.data;
    cs_copy(place, input.data, input.length);
    return place;
}

static size_t sealed_body_bytes(const cs_tls_suite *suite, const cs_tls_direction *direction, size_t data_bytes)
{
    if (!suite->mac)
        return data_bytes + TAG_BYTES;
    const size_t mac_bytes = suite->mac->digest_bytes, block_bytes = suite->explicit_iv_bytes;
    if (!block_bytes)
        return data_bytes + mac_bytes;
    const size_t encrypted_bytes = direction->encrypt_then_mac ? data_bytes : data_bytes + mac_bytes;
    return data_bytes + mac_bytes + block_bytes - (encrypted_bytes & (block_bytes - 1));
}

static size_t record_offset(const cs_tls_suite *suite)
{
    return CS_TLS_HEADROOM - suite->explicit_iv_bytes - CS_TLS_HEADER_BYTES;
}

cyclescout_status cyclescout_tls_seal(cyclescout_tls_session *session, uint8_t type, cyclescout_bytes data,
                                      uint8_t *buffer, size_t buffer_bytes, cyclescout_bytes *record)
{
    if (!record)
        return CYCLESCOUT_BAD_ARGUMENT;
    *record = (cyclescout_bytes){NULL, 0};
    const cyclescout_tls_state *state = cyclescout_tls_state_of(session);
    if (!state || (state->has_failed && type != CYCLESCOUT_TLS_ALERT))
        return CYCLESCOUT_WRONG_STATE;
    if (!data.length || data.length > CYCLESCOUT_TLS_MAX_DATA_BYTES)
        return CYCLESCOUT_WRONG_LENGTH;
    if (!is_known_type(type) || !is_placed(data, buffer, buffer_bytes, CS_TLS_HEADROOM))
        return CYCLESCOUT_BAD_ARGUMENT;
    const cs_tls_suite *suite = state->stage->suite;
    cs_tls_direction *sending = cyclescout_tls_directions(session);
    const size_t end = CS_TLS_HEADROOM + sealed_body_bytes(suite, sending, data.length);
    if (buffer_bytes < end)
        return CYCLESCOUT_SHORT_OUTPUT;
    if (sending->sequence == UINT64_MAX)
        return CYCLESCOUT_EXHAUSTED;

    cs_tls_seal(suite, sending, buffer, type, aligned_like(buffer + CS_TLS_HEADROOM, data), data.length);
    cyclescout_wipe_frames(state->stage->seal_stack_bytes);
    *record = (cyclescout_bytes){buffer + record_offset(suite), end - record_offset(suite)};
    return CYCLESCOUT_OK;
}

/* Takes what was decrypted out of the buffer, and the keys for receiving out of the session. */
static cyclescout_status fail(cyclescout_tls_session *session, cyclescout_status status, uint8_t *buffer,
                              size_t used_bytes)
{
    cyclescout_tls_state *state = cyclescout_tls_state_of(session);
    const cs_tls_suite *suite = state->stage->suite;
    for (volatile uint8_t *next = buffer; used_bytes; used_bytes--)
        *next++ = 0;
    cyclescout_wipe_memory(cs_tls_receiving(suite, cyclescout_tls_directions(session)), suite->direction_bytes);
    state->has_failed = true;
    return status;
}

cyclescout_status cyclescout_tls_open(cyclescout_tls_session *session, cyclescout_bytes record, uint8_t *buffer,
                                      size_t buffer_bytes, uint8_t *type, cyclescout_bytes *data)
{
    if (!type || !data)
        return CYCLESCOUT_BAD_ARGUMENT;
    *type = 0;
    *data = (cyclescout_bytes){NULL, 0};
    const cyclescout_tls_state *state = cyclescout_tls_state_of(session);
    if (!state || state->has_failed)
        return CYCLESCOUT_WRONG_STATE;
    const cs_tls_suite *suite = state->stage->suite;
    const size_t offset = record_offset(suite);
    if (!is_placed(record, buffer, buffer_bytes, offset))
        return CYCLESCOUT_BAD_ARGUMENT;
    if (record.length < CS_TLS_HEADER_BYTES)
        return CYCLESCOUT_WRONG_LENGTH;

    const size_t fragment_bytes = record.length - CS_TLS_HEADER_BYTES, used_bytes = offset + record.length;
    const uint8_t stated_type = record.data[0];
    if (fragment_bytes != cs_tls_length_before(record.data + CS_TLS_HEADER_BYTES))
        return CYCLESCOUT_WRONG_LENGTH;
    if (!is_known_type(stated_type) || record.data[1] != VERSION_BYTE || record.data[2] != VERSION_BYTE ||
        fragment_bytes > MAX_FRAGMENT_BYTES)
        return fail(session, CYCLESCOUT_BAD_PEER_VALUE, buffer, 0);
    if (fragment_bytes < suite->explicit_iv_bytes)
        return fail(session, CYCLESCOUT_BAD_TAG, buffer, 0);
    if (buffer_bytes < used_bytes)
        return CYCLESCOUT_SHORT_OUTPUT;
    void *directions = cyclescout_tls_directions(session);
    if (cs_tls_receiving(suite, directions)->sequence == UINT64_MAX)
        return CYCLESCOUT_EXHAUSTED;

    const uint8_t *header = aligned_like(buffer + offset, record);
    const uint32_t data_bytes = cs_tls_open(suite, directions, buffer, header, header + CS_TLS_HEADER_BYTES);
    cyclescout_wipe_frames(state->stage->open_stack_bytes);
    if (data_bytes == CS_TLS_REFUSED)
        return fail(session, CYCLESCOUT_BAD_TAG, buffer, used_bytes);
    if (data_bytes > CYCLESCOUT_TLS_MAX_DATA_BYTES)
        return fail(session, CYCLESCOUT_BAD_PEER_VALUE, buffer, used_bytes);
    *type = stated_type;
    *data = (cyclescout_bytes){buffer + CS_TLS_HEADROOM, data_bytes};
    return CYCLESCOUT_OK;
}
