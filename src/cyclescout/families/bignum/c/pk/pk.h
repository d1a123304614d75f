/*
 * The entry points: raw RSA, and exponentiation in a group.
 *
 * Input and output are big-endian, exactly as long as the modulus, and may be the same buffer. On an error nothing is
 * written to the output. Whether an input is below the modulus is the only thing that a constant-time program reveals
 * of it. pk_programs.py says how large the workspace must be; it and the stack hold secrets afterwards, for the
 * caller to wipe.
 */
#ifndef CS_PK_H
#define CS_PK_H

#include "power/power.h"

/* `Status` in pk_programs.py has the same values. */
typedef enum { CS_PK_OK, CS_PK_WRONG_LENGTH, CS_PK_INPUT_TOO_LARGE, CS_PK_CHECK_FAILED, CS_PK_BAD_BASE } cs_pk_status;

/* Blinding takes as many random bytes as the modulus has, and this many more for each prime. */
enum { CS_PK_BLINDING_BYTES = 8 };

/* A modulus, and the exponent to raise to. A secret exponent has the bits and the padding of its modulus. */
typedef struct {
    const cs_ring_modulus *modulus;
    const cs_exponent *exponent;
} cs_pk_key;

/* A program with CRT reads no `whole`, and one without reads nothing after it. */
typedef struct {
    const cs_pk_key *public_key, *whole, *p, *q;
    const cs_limb *q_inverse; /* modulo p, and padded as p is */
} cs_pk_private_key;

typedef struct {
    const cs_ring_modulus *modulus;
    size_t exponent_bits;
} cs_pk_group;

typedef struct cs_pk_program cs_pk_program;

/* One private operation. */
typedef struct {
    const cs_pk_program *program;
    const cs_pk_private_key *key;
    const uint8_t *input, *random;
    size_t length;
} cs_pk_request;

/* Leaves the result at the start of the workspace, as a plain number. */
typedef void cs_pk_operate(const cs_pk_request *request, cs_limb *workspace);

/* Raises the residue x to the exponent of `half`, which is the key's p or q. */
typedef void cs_pk_blind(cs_limb *x, const cs_pk_key *half, const cs_pk_request *request, const cs_ring *ring,
                         cs_limb *scratch);

/* Whether the result at the start of the workspace is right. */
typedef bool cs_pk_verify(const cs_pk_request *request, cs_limb *workspace);

struct cs_pk_program {
    const cs_ring_method *ring;
    const cs_power_method *power;
    cs_pk_operate *operate; /* this and the rest are for private keys; the last two are null if they are left out */
    cs_pk_blind *blind;
    cs_pk_verify *check;
};

cs_pk_operate cs_pk_whole, cs_pk_crt;
cs_pk_blind cs_pk_blinded;
cs_pk_verify cs_pk_check;

cs_pk_status cs_pk_rsa_public(const cs_pk_program *program, const cs_pk_key *key, uint8_t *output, const uint8_t *input,
                              size_t length, cs_limb *workspace);

/* `random` must be fresh for each call; it is null for a program that does not blind. */
cs_pk_status cs_pk_rsa_private(const cs_pk_program *program, const cs_pk_private_key *key, uint8_t *output,
                               const uint8_t *input, size_t length, const uint8_t *random, cs_limb *workspace);

/*
 * base^exponent, times `factor` unless that is null. The exponent is big-endian, in the fewest bytes that hold the
 * group's exponent_bits, and is not zero. A base of 0, 1 or p - 1 is refused, as RFC 7919, 5.1 asks.
 */
cs_pk_status cs_pk_group_power(const cs_pk_program *program, const cs_pk_group *group, uint8_t *output,
                               const uint8_t *base, size_t length, const uint8_t *exponent, const uint8_t *factor,
                               cs_limb *workspace);

/* Reads an input as a plain number, unless it must be refused. */
cs_pk_status cs_pk_load(cs_limb *x, const uint8_t *input, size_t length, const cs_ring_method *method,
                        const cs_ring_modulus *modulus);

/* Raises the plain number at the start of `memory`, in place. */
void cs_pk_raise(cs_limb *memory, const cs_pk_key *key, const cs_ring_method *method, const cs_power_method *power);

CS_INLINE size_t cs_pk_limbs_for_bytes(size_t length)
{
    return (length + CS_LIMB_BYTES - 1) / CS_LIMB_BYTES;
}

#endif
