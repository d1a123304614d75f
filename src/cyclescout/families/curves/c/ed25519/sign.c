#include "ed25519/ed25519.h"

enum { BLOCK_BYTES = 128, STATE_BYTES = 64 };

CURVE_COLD void cs_ed25519_hash(const cs_ed25519 *program, uint32_t *scalar, uint32_t *scratch, size_t head_bytes,
                                const uint8_t *message, size_t message_bytes)
{
    CS_TRACE((), ());
    const cs_hash *const hash = program->hash;
    const cs_field *const scalars = program->curve->scalars;
    uint8_t *const block = (uint8_t *)scratch, *const state = block + BLOCK_BYTES, *const rest = state + STATE_BYTES;
    const size_t room = BLOCK_BYTES - head_bytes;
    cs_copy(state, hash->initial_state, STATE_BYTES);
    if (message_bytes >= room) {
        cs_copy(block + head_bytes, message, room);
        hash->compress(state, block, 0, BLOCK_BYTES);
        cs_hash_finish(hash, state, BLOCK_BYTES, block, message + room, 0, message_bytes - room, rest);
    } else {
        if (message_bytes)
            cs_copy(block + head_bytes, message, message_bytes);
        cs_hash_finish(hash, state, 0, block, block, 0, head_bytes + message_bytes, rest);
    }
    /* An element is its number times 2^256, and a plain number times an element is reduced. */
    uint32_t *const high = scratch + 16;
    cs_curve25519_read(scalar, block);
    cs_curve25519_read(high, block + 32);
    FIELD_BINARY(multiply, scalar, scalar, program->scalar_one, scalars);
    FIELD_UNARY(enter, high, high, scalars);
    FIELD_BINARY(add, scalar, scalar, high, scalars);
}

CURVE_COLD void cs_ed25519_encode(const cs_curve *c, uint8_t *bytes, uint32_t *point)
{
    CS_TRACE((), ());
    const cs_field *const f = c->field;
    uint32_t *const y = point + f->words, *const z = y + f->words;
    curve_invert(c, z, z + f->words);
    CURVE_LOOP (uint32_t *coordinate = point; coordinate != z; coordinate += f->words) {
        FIELD_BINARY(multiply, coordinate, coordinate, z, f);
        FIELD_UNARY(leave, coordinate, coordinate, f);
    }
    y[7] |= point[0] << 31;
    cs_curve25519_write(bytes, y);
}

CURVE_COLD cs_curve_outcome cs_ed25519_expand(const cs_ed25519 *program, uint8_t *key, const uint8_t *seed,
                                              uint32_t *workspace)
{
    CS_TRACE((), ());
    const cs_curve *const c = program->curve;
    uint32_t *const scalar = workspace, *const point = scalar + 9;
    cs_hash_finish(program->hash, program->hash->initial_state, 0, key, seed, 0, 32, (uint8_t *)workspace);
    curve25519_read_secret(scalar, key);
    cs_curve_multiply(c, point, scalar, c->base_table);
    cs_ed25519_encode(c, key + 64, point);
    return CS_CURVE_DONE;
}

CURVE_COLD cs_curve_outcome cs_ed25519_sign(const cs_ed25519 *program, uint8_t *signature, const uint8_t *key,
                                            const uint8_t *message, size_t message_bytes, uint32_t *workspace)
{
    CS_TRACE((), ());
    const cs_curve *const c = program->curve;
    uint32_t *const nonce = workspace, *const scalar = nonce + 8, *const scratch = scalar + 10;
    uint8_t *const head = (uint8_t *)scratch;
    cs_copy(head, key + 32, 32);
    cs_ed25519_hash(program, nonce, scratch, 32, message, message_bytes);
    cs_curve_copy(scalar, nonce, 8);
    cs_curve_multiply(c, scratch, scalar, c->base_table);
    cs_ed25519_encode(c, signature, scratch);

    cs_copy(head, signature, 32);
    cs_copy(head + 32, key + 64, 32);
    cs_ed25519_hash(program, scalar, scratch, 64, message, message_bytes);
    curve25519_read_secret(scratch, key);
    FIELD_UNARY(enter, scalar, scalar, c->scalars);
    FIELD_BINARY(multiply, scalar, scratch, scalar, c->scalars);
    FIELD_BINARY(add, scalar, scalar, nonce, c->scalars);
    cs_curve25519_write(signature + 32, scalar);
    return CS_CURVE_DONE;
}
