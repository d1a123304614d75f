/*
 * The transcript and the key schedule of TLS 1.3 (RFC 8446, sections 4.4 and 7).
 *
 * A secret is as long as the suite's digest. Inputs and outputs may stand anywhere. Timing reveals only lengths.
 * Secrets are left on the stack.
 */
#ifndef CS_TLS13_KEYS_H
#define CS_TLS13_KEYS_H

#include "symmetric/common/hash.h"

/* SHA-384 needs the most. */
enum { CS_TLS13_MAX_SECRET_BYTES = 48, CS_TLS13_MAX_STATE_BYTES = 64, CS_TLS13_MAX_BLOCK_BYTES = 128 };
enum { CS_TLS13_IV_BYTES = 12, CS_TLS13_MAX_LABEL_BYTES = 12, CS_TLS13_MAX_CONTEXT_BYTES = 255 };

typedef struct {
    const cs_hash *hash;       /* of one lane. Its digest is cut to `secret_bytes` */
    const uint8_t *empty_hash; /* of no bytes */
    size_t secret_bytes, key_bytes;
} cs_tls13_suite;

/* The memory is the transcript's state and its open block, the pads of the latest secret, and two traffic secrets. */
typedef struct {
    uint32_t transcript_bytes;
    uint32_t owners_word; /* never touched here */
    _Alignas(8) uint8_t memory[];
} cs_tls13_schedule;

CS_INLINE uint8_t *cs_tls13_block(const cs_tls13_suite *suite, cs_tls13_schedule *schedule)
{
    return schedule->memory + suite->hash->digest_bytes;
}

CS_INLINE uint8_t *cs_tls13_pads(const cs_tls13_suite *suite, cs_tls13_schedule *schedule)
{
    return cs_tls13_block(suite, schedule) + suite->hash->block_bytes;
}

/* The client's handshake traffic secret, and then the server's. */
CS_INLINE uint8_t *cs_tls13_handshake_secrets(const cs_tls13_suite *suite, cs_tls13_schedule *schedule)
{
    return cs_tls13_pads(suite, schedule) + 2 * suite->hash->digest_bytes;
}

/* ---- HKDF (RFC 5869). A secret keys HMAC once, and its pads, which are aligned to 8, serve all that it derives ---- */

typedef struct {
    _Alignas(8) uint8_t bytes[2 * CS_TLS13_MAX_STATE_BYTES];
} cs_tls13_keyed;

/* A label without "tls13 ", as two arguments. */
#define CS_TLS13_LABEL(text) (const uint8_t *)text, sizeof text - 1

void cs_tls13_key(const cs_tls13_suite *suite, uint8_t *pads, const uint8_t *secret);

/* The first bytes of HMAC, up to a secret's length. The output may be the input. */
void cs_tls13_mac(const cs_tls13_suite *suite, const uint8_t *pads, uint8_t *output, size_t output_bytes,
                  const uint8_t *input, size_t input_bytes);

/* HKDF-Expand-Label, for up to a secret's length. */
void cs_tls13_expand(const cs_tls13_suite *suite, const uint8_t *pads, uint8_t *output, size_t output_bytes,
                     const uint8_t *label, size_t label_bytes, const uint8_t *context, size_t context_bytes);

/* ---- The transcript, of less than 4 GB ---- */

void cs_tls13_absorb(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, const uint8_t *input, size_t bytes);

/* Of all that was absorbed so far. More may follow. */
void cs_tls13_transcript_hash(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, uint8_t *output);

/* ---- The schedule, in the order of a handshake. Without a pre-shared key or a shared secret, its length is 0 ---- */

void cs_tls13_start(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, const uint8_t *psk, size_t psk_bytes);

/* After the ClientHello up to its binders. */
void cs_tls13_binder(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, uint8_t *output, size_t is_external);

/* After the ServerHello. Leaves the handshake's traffic secrets in the schedule. */
void cs_tls13_enter_handshake(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, const uint8_t *shared,
                              size_t shared_bytes);

/* The verify_data of the side with this handshake traffic secret. */
void cs_tls13_finished(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, uint8_t *output,
                       const uint8_t *secret);

/* After the server's Finished: the client's traffic secret, the server's, and the exporter's master secret. */
void cs_tls13_enter_application(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, uint8_t *secrets);

/* After the client's Finished. */
void cs_tls13_resumption_secret(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, uint8_t *output);

/* From the early secret to the handshake's, or from that to the master secret. */
void cs_tls13_advance(const cs_tls13_suite *suite, cs_tls13_schedule *schedule, const uint8_t *input, size_t bytes);

/* ---- From a secret alone ---- */

/* The key, and then the IV. */
void cs_tls13_traffic_keys(const cs_tls13_suite *suite, uint8_t *keys, const uint8_t *secret);

/* Another secret: a ticket's pre-shared key, say, or the next traffic secret. The output may be the secret. */
void cs_tls13_derive(const cs_tls13_suite *suite, uint8_t *output, const uint8_t *secret, const uint8_t *label,
                     size_t label_bytes, const uint8_t *context, size_t context_bytes);

#endif
