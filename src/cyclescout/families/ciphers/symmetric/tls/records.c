/* What the records of all suites share: the header and the sequence number. */
#include "symmetric/tls/tls.h"

enum { TYPE_AT = 8, VERSION_BYTE = 3 };

CS_ROUTINE uint32_t cs_tls_seal(const cs_tls_suite *suite, void *session, uint8_t *room, uint8_t type,
                                const uint8_t *data, size_t bytes)
{
    CS_TRACE((), ());
    cs_tls_direction *const direction = session;
    _Alignas(4) uint8_t covered[CS_TLS_COVERED_BYTES];
    cs_store_be64(covered, direction->sequence++);
    covered[TYPE_AT] = type;
    covered[TYPE_AT + 1] = covered[TYPE_AT + 2] = VERSION_BYTE;

    cs_fill(room, 0, CS_TLS_HEADROOM);
    uint8_t *const fragment = room + CS_TLS_HEADROOM - suite->explicit_iv_bytes;
    const uint32_t body_bytes = suite->seal(suite, direction, room, covered, data, bytes);
    CS_EACH(i, 3) (fragment - CS_TLS_HEADER_BYTES)[i] = covered[TYPE_AT + i];
    cs_tls_set_length_before(fragment, suite->explicit_iv_bytes + body_bytes);
    return body_bytes;
}

CS_ROUTINE uint32_t cs_tls_open(const cs_tls_suite *suite, void *session, uint8_t *room, const uint8_t *header,
                                const uint8_t *fragment)
{
    CS_TRACE((), ());
    cs_tls_direction *const direction = cs_tls_receiving(suite, session);
    _Alignas(4) uint8_t covered[CS_TLS_COVERED_BYTES];
    cs_store_be64(covered, direction->sequence++);
    CS_EACH(i, 3) covered[TYPE_AT + i] = header[i];

    const size_t body_bytes = cs_tls_length_before(header + CS_TLS_HEADER_BYTES) - suite->explicit_iv_bytes;
    const uint32_t bytes = suite->open(suite, direction, room, covered, fragment, body_bytes);
    cs_fill(room, 0, CS_TLS_HEADROOM);
    return bytes;
}
