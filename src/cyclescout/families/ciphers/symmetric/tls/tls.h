/*
 * The keys and records of TLS 1.2, as in RFC 5246, for either side.
 *
 * A record is worked on in a room that is aligned to 4 bytes. Its body starts CS_TLS_HEADROOM bytes into the room, and
 * the header and the explicit IV stand just before that; so the body is aligned, and is sent from where it is. A body
 * that is given as input is aligned too, and is either that of the room or apart from the room.
 *
 * Timing reveals the lengths of records, and nothing of why one is refused. Secrets are left on the stack.
 */
#ifndef CS_SYMMETRIC_TLS_H
#define CS_SYMMETRIC_TLS_H

#include "symmetric/common/hash.h"

enum { CS_TLS_HEADROOM = 32, CS_TLS_HEADER_BYTES = 5, CS_TLS_MASTER_BYTES = 48, CS_TLS_RANDOM_BYTES = 32 };

/* What a record's MAC or tag covers besides its data: sequence number, type, version and length. */
enum { CS_TLS_COVERED_BYTES = 13 };

/* Of the hashes that serve here, SHA-256 needs the most. */
enum { CS_TLS_MAX_DIGEST_BYTES = 32, CS_TLS_HASH_BLOCK_BYTES = 64, CS_TLS_PADS_BYTES = 64, CS_TLS_SCRATCH_BYTES = 96 };

/* In place of a length, for a record that is not authentic. */
#define CS_TLS_REFUSED UINT32_MAX

/* A session is two of these, `direction_bytes` apart: for sending, then for receiving. */
typedef struct {
    uint64_t sequence;
    uint8_t iv[16];
    uint32_t encrypt_then_mac;
    _Alignas(8) uint8_t keys[]; /* the pads of the MAC, if there is one, then the cipher's context */
} cs_tls_direction;

typedef struct cs_tls_suite cs_tls_suite;
typedef void cs_tls_keying(const void *cipher, cs_tls_direction *direction, const uint8_t *key, size_t key_bytes);

/*
 * Sealing takes data, writes the explicit IV and the body, and returns the body's length. Opening takes the explicit IV
 * with a body of `bytes`, and returns as cs_tls_open does. The length in `covered` is theirs to set.
 */
typedef uint32_t cs_tls_protection(const cs_tls_suite *suite, cs_tls_direction *direction, uint8_t *room,
                                   uint8_t *covered, const uint8_t *input, size_t bytes);

struct cs_tls_suite {
    const cs_hash *prf, *mac; /* no MAC with an AEAD */
    const void *sealing_cipher, *opening_cipher; /* each a cs_block_program for CBC, a cs_stream_cipher or a cs_aead */
    cs_tls_keying *set_key;
    cs_tls_protection *seal, *open;
    size_t mac_key_bytes, key_bytes, fixed_iv_bytes, explicit_iv_bytes, direction_bytes;
};

cs_tls_keying cs_tls_cbc_key, cs_tls_stream_key, cs_tls_aead_key;
cs_tls_protection cs_tls_cbc_seal, cs_tls_stream_seal, cs_tls_aead_seal;
cs_tls_protection cs_tls_cbc_open, cs_tls_stream_open, cs_tls_aead_open;

/* ---- Keys ---- */

/* A label, and one or two values of 32 bytes: randoms, or a hash of the handshake. */
typedef struct {
    const char *label;
    size_t label_bytes; /* at most 24 */
    const uint8_t *first, *second;
} cs_tls_seed;

void cs_tls_prf(const cs_hash *hash, uint8_t *output, size_t bytes, const uint8_t *secret, size_t secret_bytes,
                const cs_tls_seed *seed);

/* What the two sides have agreed on. */
typedef struct {
    const uint8_t *client_random, *server_random;
    const uint8_t *session_hash; /* null without the extended master secret of RFC 7627 */
    size_t is_server, encrypt_then_mac;
} cs_tls_terms;

void cs_tls_master_secret(const cs_tls_suite *suite, uint8_t *master, const uint8_t *premaster, size_t premaster_bytes,
                          const cs_tls_terms *terms);

/* Sets up both directions, whose records then count from 0. */
void cs_tls_set_keys(const cs_tls_suite *suite, void *session, const uint8_t *master, const cs_tls_terms *terms);

CS_INLINE cs_tls_direction *cs_tls_receiving(const cs_tls_suite *suite, void *session)
{
    return (void *)((uint8_t *)session + suite->direction_bytes);
}

/* ---- Records ---- */

/* Makes a record of at least one byte, with zeros before its header, and returns the length of its body. */
uint32_t cs_tls_seal(const cs_tls_suite *suite, void *session, uint8_t *room, uint8_t type, const uint8_t *data,
                     size_t bytes);

/*
 * The fragment is as long as the header states, and no shorter than an explicit IV. Leaves the data as the room's body,
 * behind zeros, and returns its length. After CS_TLS_REFUSED the room may hold what was decrypted.
 */
uint32_t cs_tls_open(const cs_tls_suite *suite, void *session, uint8_t *room, const uint8_t *header,
                     const uint8_t *fragment);

/* Of a header, or of what is covered: both end in a length. */
CS_INLINE size_t cs_tls_length_before(const uint8_t *end)
{
    return (size_t)end[-2] << 8 | end[-1];
}

CS_INLINE void cs_tls_set_length_before(uint8_t *end, size_t bytes)
{
    end[-2] = (uint8_t)(bytes >> 8);
    end[-1] = (uint8_t)bytes;
}

/* ---- MACs. Their `bytes` follow the aligned `lead`, at whose end they put what is covered besides ---- */

enum { CS_TLS_LEAD_BYTES = 16 };

/* Leaves zeros in the lead. */
void cs_tls_mac(const cs_hash *hash, const uint8_t *pads, uint8_t *tag, uint8_t *covered, uint8_t *lead, size_t bytes);

/* Returns all ones if the MAC that follows the bytes is wrong, and otherwise 0. */
uint32_t cs_tls_check_mac(const cs_hash *hash, const uint8_t *pads, uint8_t *covered, uint8_t *lead, size_t bytes);

/* For data, MAC and padding. Returns the data's length, or CS_TLS_REFUSED, in a time that `bytes` alone decides. */
uint32_t cs_tls_check_padded_mac(const cs_hash *hash, const uint8_t *pads, uint8_t *covered, uint8_t *lead,
                                 size_t bytes);

/* HMAC's inner hash, for a big-endian one, of a message whose length `bytes` is a secret within 255 below `most`. */
void cs_tls_hidden_length_mac(const cs_hash *hash, const uint8_t *pads, uint8_t *digest, const uint8_t *message,
                              uint32_t bytes, uint32_t most);

/* All ones if a < b, for numbers below 2^31. */
CS_INLINE uint32_t cs_tls_below(uint32_t a, uint32_t b)
{
    return cs_opaque(0 - (cs_opaque(a - b) >> 31));
}

CS_INLINE uint32_t cs_tls_nonzero(uint32_t x)
{
    return cs_opaque(0 - (cs_opaque(x | (0 - x)) >> 31));
}

#endif
