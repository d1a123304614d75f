#include "ml_dsa/ml_dsa.h"

enum { MOST_ROUNDS = 814 /* the least limit that FIPS 204 allows */ };

/* The low bits reject most often, so they are checked first. */
CS_ROUTINE bool cs_dsa_respond(const cs_dsa_program *program, uint8_t *responses, const uint8_t *private_key,
                               size_t nonce, cs_dsa_signer *signer)
{
    CS_TRACE((), (checks, copied_words, hinted_rows));
    int32_t *const product = (int32_t *)signer->polynomials + CS_COEFFICIENTS * program->rows;
    cs_dsa_terms *const terms = &signer->sampler.terms;
    cs_dsa_spread_challenge(product, &signer->sampler.challenge, (unsigned)program->weight);
    cs_dsa_list_terms(terms, product, (unsigned)program->weight);

    const uint8_t *const s1 = private_key + CS_DSA_SECRETS_AT;
    const uint8_t *const s2 = s1 + program->secret_bytes * program->columns;
    LATTICE_ROLLED
    for (size_t row = 0; row != program->rows; row++) {
        CS_COUNT(checks, 1);
        program->times_secret(product, terms, s2 + program->secret_bytes * row);
        if (!cs_dsa_lower(signer->polynomials[row], product, (int32_t)(program->gamma2 - program->beta)))
            return false;
    }
    LATTICE_ROLLED
    for (size_t column = 0; column != program->columns; column++) {
        CS_COUNT(checks, 1);
        program->times_secret(product, terms, s1 + program->secret_bytes * column);
        uint8_t *const mask = cs_dsa_mask_at(program, signer, column);
        if (!program->expand)
            cs_dsa_draw_mask(program, signer, mask, nonce + column);
        if (!program->add_to_mask(mask, product, (int32_t)program->beta))
            return false;
        CS_COUNT(copied_words, program->mask_bytes / 4);
        lattice_copy(responses + program->mask_bytes * column, mask, program->mask_bytes);
    }

    const uint8_t *t0 = s2 + program->secret_bytes * program->rows;
    int32_t *const challenge = product + CS_COEFFICIENTS;
    cs_dsa_transform_challenge(program, &signer->sampler, challenge);
    size_t hints = 0;
    LATTICE_ROLLED
    for (size_t row = 0; row != program->rows; row++, t0 += CS_DSA_T0_BYTES) {
        CS_COUNT(hinted_rows, 1);
        cs_dsa_unpack_t0(product, t0);
        program->forward(product);
        program->multiply(product, product, challenge, CS_COEFFICIENTS);
        program->inverse(product);
        hints += cs_dsa_make_hints(signer->polynomials[row], product, (int32_t)program->gamma2);
    }
    return hints <= program->most_hints;
}

CS_ROUTINE bool cs_dsa_solve(const cs_dsa_program *program, uint8_t *signature, uint8_t *commitment,
                             const uint8_t *private_key, const uint8_t *random, cs_dsa_signer *signer)
{
    CS_TRACE((), (rounds, rows));
    const cs_keccak *const keccak = program->keccak;
    cs_sponge *const sponge = &signer->sampler.sponge;
    cs_sponge_start(sponge, CS_SHAKE256_RATE);
    cs_sponge_absorb(keccak, sponge, private_key + CS_SEED_BYTES, CS_SEED_BYTES);
    cs_sponge_absorb(keccak, sponge, random, CS_SEED_BYTES);
    cs_sponge_absorb(keccak, sponge, signer->digest, CS_DSA_DIGEST_BYTES);
    cs_sponge_finish(keccak, sponge, CS_SHAKE);
    cs_sponge_squeeze(keccak, sponge, signer->mask_seed, CS_DSA_DIGEST_BYTES);
    if (program->expand)
        program->expand(program, signer, private_key);

    int32_t *const spare = signer->polynomials[program->rows];
    LATTICE_ROLLED
    for (size_t nonce = 0; nonce != MOST_ROUNDS * program->columns; nonce += program->columns) {
        CS_COUNT(rounds, 1);
        CS_COUNT(rows, program->rows);
        program->commit(program, signer, private_key, nonce);
        cs_sponge_start(sponge, CS_SHAKE256_RATE);
        cs_sponge_absorb(keccak, sponge, signer->digest, CS_DSA_DIGEST_BYTES);
        LATTICE_ROLLED
        for (size_t row = 0; row != program->rows; row++) {
            program->inverse(signer->polynomials[row]);
            program->decompose((uint8_t *)spare, signer->polynomials[row]);
            cs_sponge_absorb(keccak, sponge, (uint8_t *)spare, program->high_bytes);
        }
        cs_sponge_finish(keccak, sponge, CS_SHAKE);
        cs_sponge_squeeze(keccak, sponge, commitment, program->commitment_bytes);

        cs_dsa_take_challenge(program, &signer->sampler, signature);
        if (cs_dsa_respond(program, signature + program->commitment_bytes, private_key, nonce, signer))
            return true;
    }
    return false;
}

CS_ROUTINE void cs_dsa_pack_hints(const cs_dsa_program *program, uint8_t *output, const cs_dsa_signer *signer)
{
    CS_TRACE((), (rows, places, hints, zeros));
    size_t count = 0;
    LATTICE_ROLLED
    for (size_t row = 0; row != program->rows; row++) {
        CS_COUNT(rows, 1);
        LATTICE_ROLLED
        for (size_t word = 0; word != CS_COEFFICIENTS / 32; word++) {
            size_t place = 32 * word;
            LATTICE_ROLLED
            for (uint32_t bits = (uint32_t)signer->polynomials[row][word]; bits; bits >>= 1, place++) {
                CS_COUNT(places, 1);
                if (bits & 1) {
                    CS_COUNT(hints, 1);
                    output[count++] = (uint8_t)place;
                }
            }
        }
        output[program->most_hints + row] = (uint8_t)count;
    }
    CS_COUNT(zeros, program->most_hints - count);
    LATTICE_ROLLED
    for (; count != program->most_hints; count++)
        output[count] = 0;
}

CS_ROUTINE bool cs_dsa_sign(const cs_dsa_program *program, uint8_t *signature, const uint8_t *private_key,
                            const uint8_t *random, const cs_dsa_message *message, cs_dsa_signer *signer)
{
    CS_TRACE((), ());
    if (message->context_bytes > CS_DSA_MOST_CONTEXT_BYTES)
        return false;
    cs_dsa_digest(program->keccak, &signer->sampler.sponge, signer->digest, private_key + 2 * CS_SEED_BYTES, message);
    if (!cs_dsa_solve(program, signature, signature, private_key, random, signer))
        return false;
    cs_dsa_pack_hints(program, signature + program->commitment_bytes + program->mask_bytes * program->columns, signer);
    return true;
}
