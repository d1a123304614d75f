/* What lies behind the opaque types of cyclescout.h. */
#ifndef CYCLESCOUT_INTERNAL_H
#define CYCLESCOUT_INTERNAL_H

#include "api/wipe.h"
#include "cyclescout.h"
#include "pk/pk.h"

_Static_assert((int)CS_PK_WRONG_LENGTH == CYCLESCOUT_WRONG_LENGTH &&
                   (int)CS_PK_INPUT_TOO_LARGE == CYCLESCOUT_INPUT_TOO_LARGE &&
                   (int)CS_PK_CHECK_FAILED == CYCLESCOUT_CHECK_FAILED,
               "the library's statuses are passed on as they are");

typedef enum { CYCLESCOUT_RSA_PUBLIC = 1, CYCLESCOUT_RSA_PRIVATE, CYCLESCOUT_GROUP_POWER } cyclescout_operation;

/*
 * A key has up to three pairs of modulus and exponent: n and e, or a group's prime; then p and dp, or n and d; then q
 * and dq. Packed, it is the stage's tag; for each pair the bits of both, the modulus, the exponent and the stored
 * constant; and for CRT q_inverse, as long as p.
 */
enum { CYCLESCOUT_MAX_PAIRS = 3, CYCLESCOUT_PAIR_HEADER_WORDS = 2 };

typedef struct {
    size_t min_bits, max_bits; /* of the modulus */
    size_t modulus_words, exponent_words, stored_words;
} cyclescout_room;

/* Works out the constant that the ring's method takes stored. */
typedef enum { CYCLESCOUT_STORE_NOTHING, CYCLESCOUT_STORE_MONTGOMERY, CYCLESCOUT_STORE_BARRETT } cyclescout_constant;
void cyclescout_store_constant(const cyclescout_stage *stage, cs_limb *stored, cs_ring *ring, cs_limb *scratch);
void cyclescout_store_montgomery(cs_limb *stored, cs_ring *ring, cs_limb *scratch);
void cyclescout_store_barrett(cs_limb *stored, cs_ring *ring, cs_limb *scratch);

struct cyclescout_stage {
    cyclescout_operation operation;
    const cs_pk_program *program;
    cyclescout_constant constant;
    bool encrypts;                                 /* the input of its public operation is secret */
    bool (*takes_modulus)(const cs_limb *modulus); /* null if any of the right size will do */
    size_t workspace_words, packed_words;
    size_t stack_bytes, packing_stack_bytes; /* to wipe, where there is a secret */
    size_t group_exponent_bits;
    uint32_t tag; /* a hash of the packed layout */
    size_t pair_count;
    cyclescout_room rooms[CYCLESCOUT_MAX_PAIRS];
};

typedef struct {
    const cyclescout_stage *stage;
    struct {
        cs_pk_key key;
        cs_ring_modulus modulus;
        cs_exponent exponent;
    } pairs[CYCLESCOUT_MAX_PAIRS];
    union {
        cs_pk_private_key private_key;
        cs_pk_group group;
    };
} cyclescout_open_key;

_Static_assert(sizeof(cyclescout_open_key) <= sizeof(cyclescout_key), "an open key must fit its opaque type");

CS_INLINE const cyclescout_open_key *cyclescout_opened(const cyclescout_key *key)
{
    return (const void *)key;
}

CS_INLINE cyclescout_status cyclescout_admit(const cyclescout_key *key, cyclescout_operation operation,
                                             size_t workspace_words)
{
    const cyclescout_stage *stage = cyclescout_opened(key)->stage;
    if (!stage || stage->operation != operation)
        return CYCLESCOUT_WRONG_STAGE;
    return workspace_words < stage->workspace_words ? CYCLESCOUT_SHORT_WORKSPACE : CYCLESCOUT_OK;
}

CS_INLINE void cyclescout_fill(uint8_t *bytes, uint8_t value, size_t length)
{
    for (size_t i = 0; i < length; i++)
        bytes[i] = value;
}

CS_INLINE void cyclescout_copy(uint8_t *to, cyclescout_bytes from)
{
    for (size_t i = 0; i < from.length; i++)
        to[i] = from.data[i];
}

CS_INLINE bool cyclescout_equal(const uint8_t *a, const uint8_t *b, size_t length)
{
    unsigned difference = 0;
    for (size_t i = 0; i < length; i++)
        difference |= (unsigned)(a[i] ^ b[i]);
    return !difference;
}

CS_INLINE cyclescout_status cyclescout_admit_length(const cyclescout_key *key, cyclescout_operation operation,
                                                    size_t length, size_t workspace_words)
{
    cyclescout_status status = cyclescout_admit(key, operation, workspace_words);
    return status == CYCLESCOUT_OK && length != cyclescout_modulus_bytes(key) ? CYCLESCOUT_WRONG_LENGTH : status;
}

CS_INLINE void cyclescout_wipe(cs_limb *memory, size_t words)
{
    cs_mp_zero(memory, words);
#ifdef __GNUC__
    /* Link-time optimisation would otherwise drop stores that nothing reads. */
    __asm__ volatile("" : : "r"(memory) : "memory");
#endif
}

#endif
