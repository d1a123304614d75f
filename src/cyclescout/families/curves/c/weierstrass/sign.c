#include "weierstrass/sign.h"

/* The scratch is the tag, the two pads of the key, and the hash's own. */
static CURVE_COLD void authenticate(const cs_hash *hash, const uint8_t *text, size_t bytes, size_t tag_bytes,
                                    uint8_t *scratch)
{
    uint8_t *const inner = scratch + hash->digest_bytes, *const outer = inner + hash->digest_bytes;
    uint8_t *const rest = outer + hash->digest_bytes;
    cs_hash_finish(hash, inner, hash->block_bytes, scratch, text, 0, bytes, rest);
    cs_hash_finish(hash, outer, hash->block_bytes, scratch, scratch, 0, tag_bytes, rest);
}

/* The RFC's V leads the text, and its K lives in the pads. A key of no bytes is the same as one of zeros. */
CURVE_COLD void cs_ecdsa_nonce(const cs_ecdsa_signer *signer, uint8_t *text, size_t seed_bytes, size_t rejected,
                               uint8_t *scratch)
{
    CS_TRACE((), ());
    const cs_hash *const hash = signer->hash;
    const size_t length = 4 * signer->curve->field->n;
    uint8_t *const tag = scratch, *const pads = tag + hash->digest_bytes, *const rest = pads + 2 * hash->digest_bytes;
    cs_fill(text, 0x01010101, length);
    cs_hmac_set_key(hash, pads, tag, 0, rest);
    CURVE_LOOP (size_t round = 0; round < rejected + 2; round++) {
        text[length] = round == 1;
        authenticate(hash, text, length + 1 + (round < 2 ? seed_bytes : 0), length, scratch);
        cs_hmac_set_key(hash, pads, tag, length, rest);
        CURVE_LOOP (size_t left = round ? 2 : 1; left; left--) {
            authenticate(hash, text, length, length, scratch);
            cs_copy(text, tag, length);
        }
    }
}

/* For a number below twice the order. */
CS_INLINE void reduce(const cs_curve *c, uint32_t *x)
{
    cs_curve_subtract_if(x, c->order, ~field_mask(cs_curve_is_below(x, c->order, c->field->n)), c->field->n);
}

CURVE_COLD cs_curve_outcome cs_ecdsa_sign(const cs_ecdsa_signer *signer, uint8_t *signature, const uint8_t *secret,
                                          const uint8_t *digest, size_t digest_bytes, const uint8_t *fresh,
                                          size_t fresh_bytes, uint32_t *workspace)
{
    CS_TRACE((), ());
    const cs_curve *const c = signer->curve;
    const cs_field *const scalars = c->scalars;
    const size_t n = c->field->n, length = 4 * n;
    uint32_t *const d = workspace, *const e = d + n, *const k = e + n, *const digits = k + n, *const r = digits + n + 1;
    uint8_t *const scratch = (uint8_t *)digits;
    uint8_t *const text = scratch + 4 * signer->hash->digest_bytes + signer->hash->block_bytes;
    if (!cs_weierstrass_read_scalar(c, d, secret))
        return CS_CURVE_BAD_KEY;
    cs_weierstrass_read(e, n, digest, digest_bytes);
    reduce(c, e);

    /* At most one nonce in 2^32 fails, so the generator starts again, and its memory serves the point meanwhile. */
    for (size_t rejected = 0;; rejected++) {
        cs_weierstrass_write(text + length + 1, d, n);
        cs_weierstrass_write(text + 2 * length + 1, e, n);
        if (fresh_bytes)
            cs_copy(text + 3 * length + 1, fresh, fresh_bytes);
        cs_ecdsa_nonce(signer, text, 2 * length + fresh_bytes, rejected, scratch);
        if (!cs_weierstrass_read_scalar(c, k, text))
            continue;
        cs_curve_copy(digits, k, n);
        cs_curve_multiply(c, r, digits, c->base_table);
        cs_weierstrass_finish(c, r);
        reduce(c, r);

        /* A plain number times an element is their product as a plain number. */
        uint32_t *const s = digits;
        c->invert(k, scalars, c->order_plan, r + n);
        FIELD_UNARY(enter, s, r, scalars);
        FIELD_BINARY(multiply, s, d, s, scalars);
        FIELD_BINARY(add, s, s, e, scalars);
        FIELD_BINARY(multiply, s, s, k, scalars);
        if (!cs_curve_is_zero(r, n) && !cs_curve_is_zero(s, n)) {
            cs_weierstrass_write(signature, r, n);
            cs_weierstrass_write(signature + length, s, n);
            return CS_CURVE_DONE;
        }
    }
}
