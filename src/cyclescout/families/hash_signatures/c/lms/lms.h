/*
 * Verifying signatures of LMS and HSS with SHA-256, as in RFC 8554. Nothing here is secret, and the time follows the
 * message's digest. Keys, signatures and messages may stand at any address.
 */
#ifndef CS_LMS_H
#define CS_LMS_H

#include "symmetric/sha256/sha256.h"

enum {
    CS_LMS_KEY_BYTES = 56,    /* two type codes, the identifier, the root */
    CS_LMS_PREFIX_BYTES = 22, /* of all that is hashed: the identifier, a node's number, and 16 bits of purpose */
    CS_LMS_LINK_AT = 23,      /* in a chain's block, after the prefix and the step's number */
};

typedef struct cs_lms_program cs_lms_program;

/* `block` is aligned, and holds a padded link. It becomes that of step `end`, from that of step `first`, below it. */
typedef void cs_lms_chain(const cs_lms_program *program, uint8_t *block, unsigned first, unsigned end);

/* The last two have their own rounds, 16 or all of them in a pass of the loop. */
cs_lms_chain cs_lms_chain_shared, cs_lms_chain_by_16, cs_lms_chain_by_64;

struct cs_lms_program {
    cs_compression *compress;
    cs_lms_chain *chain;
};

typedef struct {
    uint32_t state[8];
    uint8_t block[64];
    uint32_t bytes;
} cs_lms_hash;

typedef struct {
    cs_lms_hash hash;
    uint8_t block[64]; /* it begins with the prefix */
    uint8_t node[36];  /* a digest, and room for its checksum */
} cs_lms_workspace;

/* Starts the hash with the prefix of `block`, to which it gives this purpose. */
void cs_lms_begin(cs_lms_workspace *workspace, unsigned purpose);

/* At most 2^29 bytes in all. */
void cs_lms_absorb(const cs_lms_program *program, cs_lms_hash *hash, const uint8_t *input, size_t bytes);

/* The digest goes to `node`. */
void cs_lms_finish(const cs_lms_program *program, cs_lms_workspace *workspace);

/* Turns `node` from the message's digest into the one-time key that these links, `width` bits each, lead to. */
void cs_lms_one_time_key(const cs_lms_program *program, cs_lms_workspace *workspace, unsigned width,
                         const uint8_t *links);

/* Turns `node` from the one-time key of a leaf into the root. Nodes are numbered from the root's 1. */
void cs_lms_climb(const cs_lms_program *program, cs_lms_workspace *workspace, uint32_t leaf, const uint8_t *path);

/* The key's types are known ones, and the signature has their length. */
bool cs_lms_verify(const cs_lms_program *program, cs_lms_workspace *workspace, const uint8_t *key,
                   const uint8_t *signature, const uint8_t *message, size_t message_bytes);

/* The key has 60 bytes. `*is_valid` becomes 1 or 0. */
void cs_hss_verify(const cs_lms_program *program, uint8_t *is_valid, const uint8_t *key, const uint8_t *signature,
                   size_t signature_bytes, const uint8_t *message, size_t message_bytes, cs_lms_workspace *workspace);

/* How many digits a digest and its checksum have, by the one-time signature's type code, from 1 to 4. */
CS_INLINE unsigned cs_lms_chain_count(uint32_t type)
{
    return (264u >> (type - 1)) + 1;
}

#endif
