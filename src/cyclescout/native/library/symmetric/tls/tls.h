/*
 * The client's sending half of a TLS 1.2 session, as in RFC 5246: its keys, and its records of application data.
 *
 * Each record's body starts CS_TLS_HEADROOM bytes into its part of the output. The header and the explicit IV stand
 * just before the body, and zeros before them; so the body is aligned, and the record can be sent from where it is.
 */
#ifndef CS_SYMMETRIC_TLS_H
#define CS_SYMMETRIC_TLS_H

#include "symmetric/common/hash.h"

enum { CS_TLS_HEADROOM = 32, CS_TLS_SECRET_BYTES = 48, CS_TLS_RANDOM_BYTES = 32 };

/* What a record's MAC or tag covers besides its data: sequence number, type, version and length. */
enum { CS_TLS_COVERED_BYTES = 13 };

/* The workspace. The PRF borrows the pads and the scratch before the MAC needs them. */
typedef struct {
    uint8_t iv[16];
    uint8_t pads[64];
    uint8_t scratch[96];
    uint8_t context[];
} cs_tls_state;

typedef struct cs_tls_suite cs_tls_suite;
typedef void cs_tls_keying(const cs_tls_suite *suite, cs_tls_state *state, const uint8_t *key);

/* `record` is where the headroom starts. Writes the body and the explicit IV, and returns the length of the body. */
typedef size_t cs_tls_protection(const cs_tls_suite *suite, cs_tls_state *state, uint8_t *record,
                                 const uint8_t *covered, const uint8_t *data, size_t bytes);

struct cs_tls_suite {
    const cs_hash *prf, *mac; /* no MAC with an AEAD */
    const void *cipher;       /* a cs_block_program for CBC, a cs_stream_cipher or a cs_aead */
    cs_tls_keying *set_key;
    cs_tls_protection *protect;
    size_t mac_key_bytes, key_bytes, fixed_iv_bytes, explicit_iv_bytes;
    size_t record_bytes; /* of data: a multiple of 4 */
    size_t is_resumed;   /* then the secret is the master secret, and not the pre-master secret */
};

cs_tls_keying cs_tls_cbc_key, cs_tls_stream_key, cs_tls_aead_key;
cs_tls_protection cs_tls_cbc, cs_tls_stream, cs_tls_aead;

/* Writes whole chunks of 32 bytes, until it has at least `bytes`. The label has 13 characters. */
void cs_tls_prf(const cs_hash *hash, cs_tls_state *state, uint8_t *output, size_t bytes, const uint8_t *secret,
                const char *label, const uint8_t *first_random, const uint8_t *second_random);

/* `randoms` is the client's, then the server's. */
void cs_tls_set_keys(const cs_tls_suite *suite, cs_tls_state *state, const uint8_t *secret, const uint8_t *randoms);

/* Copies the data to the body, and appends its MAC. */
void cs_tls_append_mac(const cs_tls_suite *suite, cs_tls_state *state, uint8_t *record, const uint8_t *covered,
                       const uint8_t *data, size_t bytes);

/* The message's key is the secret, and its IV the randoms. Records count from 1, since Finished is record 0. */
void cs_tls_session(const cs_tls_suite *suite, const cs_message *message, uint8_t *output, void *workspace);

#endif
