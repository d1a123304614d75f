/* What lies behind the opaque types of cyclescout.h. */
#ifndef CYCLESCOUT_INTERNAL_H
#define CYCLESCOUT_INTERNAL_H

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
typedef void cyclescout_store(cs_limb *stored, cs_ring *ring, cs_limb *scratch);
cyclescout_store cyclescout_store_montgomery, cyclescout_store_barrett;

struct cyclescout_stage {
    cyclescout_operation operation;
    const cs_pk_program *program;
    cyclescout_store *store;
    size_t workspace_words, packed_words;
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

CS_INLINE void cyclescout_wipe(cs_limb *memory, size_t words)
{
    cs_mp_zero(memory, words);
#ifdef __GNUC__
    /* Link-time optimisation would otherwise drop stores that nothing reads. */
    __asm__ volatile("" : : "r"(memory) : "memory");
#endif
}

/* Clears the stack that the caller's last call used, where registers with secrets were spilled. */
void cyclescout_wipe_stack(void);

#endif
