/* All that one side derives in a handshake, in one call, to be timed. No export holds it. */
#include "tls13/keys/keys.h"

enum { FINISHED = 20, NONCE_BYTES = 8 };

/* What a side sends before its Finished. */
typedef struct {
    const uint8_t *messages;
    size_t signed_bytes; /* up to its CertificateVerify, or all */
    size_t verify_bytes; /* of that message, or 0 */
} cs_tls13_flight;

typedef struct {
    const uint8_t *psk;
    size_t psk_bytes, is_external;
    const uint8_t *shared;
    size_t shared_bytes;
    const uint8_t *hellos;
    size_t bound_bytes, hello_bytes; /* what a binder covers, if there is one; and both hellos whole */
    const cs_tls13_flight *server, *client;
    const uint8_t *nonces;
    size_t tickets;
} cs_tls13_handshake;

/* Writes the hash that is signed, if there is one, and the Finished message. Returns where they end. */
CS_ROUTINE uint8_t *cs_tls13_whole_flight(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, uint8_t *output,
                                          const cs_tls13_flight *flight, const uint8_t *secret)
{
    CS_TRACE((), (signatures));
    const size_t bytes = suite->secret_bytes;
    cs_tls13_absorb(suite, schedule, flight->messages, flight->signed_bytes);
    if (flight->verify_bytes) {
        CS_COUNT(signatures, 1);
        cs_tls13_transcript_hash(suite, schedule, output);
        cs_tls13_absorb(suite, schedule, flight->messages + flight->signed_bytes, flight->verify_bytes);
        output += bytes;
    }
    cs_put_word(output, 0, FINISHED | (uint32_t)bytes << 24);
    cs_tls13_finished(suite, schedule, output + 4, secret);
    cs_tls13_absorb(suite, schedule, output, 4 + bytes);
    return output + 4 + bytes;
}

/* The output has each value in the order in which it is derived. */
CS_ROUTINE void cs_tls13_whole_handshake(const cs_tls13_suite *suite, const cs_tls13_handshake *handshake,
                                         uint8_t *output, cs_tls13_schedule *schedule)
{
    CS_TRACE((), (binders, tickets));
    const size_t bytes = suite->secret_bytes, keys_bytes = suite->key_bytes + CS_TLS13_IV_BYTES;
    const size_t bound_bytes = handshake->bound_bytes;
    const uint8_t *const secrets = cs_tls13_handshake_secrets(suite, schedule);

    cs_tls13_start(suite, schedule, handshake->psk, handshake->psk_bytes);
    if (bound_bytes) {
        CS_COUNT(binders, 1);
        cs_tls13_absorb(suite, schedule, handshake->hellos, bound_bytes);
        cs_tls13_binder(suite, schedule, output, handshake->is_external);
        output += bytes;
    }
    cs_tls13_absorb(suite, schedule, handshake->hellos + bound_bytes, handshake->hello_bytes - bound_bytes);
    cs_tls13_enter_handshake(suite, schedule, handshake->shared, handshake->shared_bytes);
    cs_tls13_traffic_keys(suite, output, secrets);
    cs_tls13_traffic_keys(suite, output + keys_bytes, secrets + bytes);

    output = cs_tls13_whole_flight(suite, schedule, output + 2 * keys_bytes, handshake->server, secrets + bytes);
    cs_tls13_enter_application(suite, schedule, output);
    cs_tls13_traffic_keys(suite, output + 3 * bytes, output);
    cs_tls13_traffic_keys(suite, output + 3 * bytes + keys_bytes, output + bytes);

    output = cs_tls13_whole_flight(suite, schedule, output + 3 * bytes + 2 * keys_bytes, handshake->client, secrets);
    cs_tls13_resumption_secret(suite, schedule, output);
    CS_ROLLED
    for (size_t ticket = 0; ticket != handshake->tickets; ticket++) {
        CS_COUNT(tickets, 1);
        cs_tls13_derive(suite, output + (1 + ticket) * bytes, output, CS_TLS13_LABEL("resumption"),
                        handshake->nonces + ticket * NONCE_BYTES, NONCE_BYTES);
    }
}
