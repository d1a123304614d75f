#include "symmetric/tls/tls.h"

enum { APPLICATION_DATA = 23, HEADER_BYTES = 5 };

CS_INLINE void write_header(uint8_t *header, size_t bytes)
{
    header[0] = APPLICATION_DATA;
    header[1] = header[2] = 3;
    header[3] = (uint8_t)(bytes >> 8);
    header[4] = (uint8_t)bytes;
}

CS_ROUTINE void cs_tls_session(const cs_tls_suite *suite, const cs_message *message, uint8_t *output, void *workspace)
{
    CS_TRACE((), (records, short_records));
    cs_tls_set_keys(suite, workspace, message->key, message->iv);
    const uint8_t *data = message->input;
    uint64_t sequence = 1;
    CS_ROLLED
    for (size_t rest = message->input_bytes, bytes; rest; rest -= bytes, data += bytes) {
        bytes = rest < suite->record_bytes ? rest : suite->record_bytes;
        CS_COUNT(records, 1);
        CS_COUNT(short_records, bytes < suite->record_bytes);
        _Alignas(4) uint8_t covered[CS_TLS_COVERED_BYTES];
        cs_store_be64(covered, sequence++);
        write_header(covered + 8, bytes);

        cs_fill(output, 0, CS_TLS_HEADROOM);
        uint8_t *const body = output + CS_TLS_HEADROOM;
        const size_t body_bytes = suite->protect(suite, workspace, output, covered, data, bytes);
        write_header(body - suite->explicit_iv_bytes - HEADER_BYTES, suite->explicit_iv_bytes + body_bytes);
        output = body + body_bytes;
    }
}
