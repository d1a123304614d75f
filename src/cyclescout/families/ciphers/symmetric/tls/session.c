/* A whole session in one call, to be timed. Each call starts its sequence numbers afresh, so no export holds it. */
#include "symmetric/tls/tls.h"

enum { APPLICATION_DATA = 23 };

typedef struct {
    const cs_tls_terms *terms;
    const uint8_t *secret;
    size_t premaster_bytes; /* 0 if the session is resumed, and the secret is its master secret */
    const uint8_t *data;
    size_t data_bytes, record_bytes; /* the latter a multiple of 4 */
    const uint8_t *received;         /* the peer's records, each in a room */
    size_t received_bytes;
} cs_tls_traffic;

/* The output is the rooms of the records sent, then those of the records opened, in whole words with zeros to fill. */
CS_ROUTINE void cs_tls_session(const cs_tls_suite *suite, const cs_tls_traffic *traffic, uint8_t *output, void *session)
{
    CS_TRACE((), (full_handshakes, sent_records, short_records, received_records));
    _Alignas(4) uint8_t derived[CS_TLS_MASTER_BYTES];
    const uint8_t *master = traffic->secret, *data = traffic->data;
    if (traffic->premaster_bytes) {
        CS_COUNT(full_handshakes, 1);
        cs_tls_master_secret(suite, derived, traffic->secret, traffic->premaster_bytes, traffic->terms);
        master = derived;
    }
    cs_tls_set_keys(suite, session, master, traffic->terms);

    CS_ROLLED
    for (size_t rest = traffic->data_bytes, bytes; rest; rest -= bytes, data += bytes) {
        bytes = rest < traffic->record_bytes ? rest : traffic->record_bytes;
        CS_COUNT(sent_records, 1);
        CS_COUNT(short_records, bytes < traffic->record_bytes);
        const uint32_t end = CS_TLS_HEADROOM + cs_tls_seal(suite, session, output, APPLICATION_DATA, data, bytes);
        const uint32_t spare = (0 - end) % 4;
        output += end + spare;
        cs_put_word(output - 4, 0, cs_get_word(output - 4, 0) & (UINT32_MAX >> 8 * spare));
    }

    const size_t fragment_at = CS_TLS_HEADROOM - suite->explicit_iv_bytes;
    CS_ROLLED
    for (size_t at = 0; at < traffic->received_bytes;) {
        CS_COUNT(received_records, 1);
        const uint8_t *const fragment = traffic->received + at + fragment_at;
        const size_t room_bytes = (fragment_at + cs_tls_length_before(fragment) + 3) & ~(size_t)3;
        cs_fill(output + at + room_bytes - 32, 0, 32);
        /* The verdict takes the place of zeros, so that it is checked without a branch on it. */
        cs_put_word(output + at, 0, cs_tls_open(suite, session, output + at, fragment - CS_TLS_HEADER_BYTES, fragment));
        at += room_bytes;
    }
}

/* For the test of constant time, which must see CBC with encrypt-then-MAC and without: the peer decides. */
CS_ROUTINE void cs_tls_two_sessions(const cs_tls_suite *suite, const cs_tls_traffic *first,
                                    const cs_tls_traffic *second, uint8_t *output, void *session)
{
    CS_TRACE((), ());
    cs_tls_session(suite, first, output, session);
    cs_tls_session(suite, second, output, session);
}
