#include "rsa/rsa.h"

CS_ROUTINE cs_limb *cs_rsa_open(cs_rsa *rsa, const cs_rsa_program *program, const cs_rsa_key *key, cs_limb *memory)
{
    CS_TRACE((), ());
    rsa->program = program;
    rsa->key = key;
    return program->prepare(rsa, memory);
}

CS_ROUTINE void cs_rsa_blocks(const cs_rsa_program *program, const cs_rsa_key *key, uint8_t *output,
                              const uint8_t *input, size_t input_bytes, cs_limb *workspace)
{
    CS_TRACE((), (blocks, short_blocks));
    cs_rsa rsa;
    cs_limb *block = cs_rsa_open(&rsa, program, key, workspace);
    cs_limb *result = block + program->block_limbs, *scratch = result + key->n->limbs + 1;
    while (input_bytes) {
        CS_COUNT(blocks, 1);
        size_t length = program->block_limbs * CS_LIMB_BYTES;
        if (length > input_bytes) {
            CS_COUNT(short_blocks, 1);
            length = input_bytes;
            cs_mp_zero(block, program->block_limbs);
        }
        cs_mp_from_bytes(block, input, length);
        program->operate(result, block, &rsa, scratch);
        cs_mp_to_bytes(output, result, key->n_bytes);
        input += length;
        input_bytes -= length;
        output += key->n_bytes;
    }
}
