#include "symmetric/common/block.h"

CS_ROUTINE void cs_block_message(const cs_block_program *program, const cs_message *message, uint8_t *output,
                                 uint8_t *workspace)
{
    CS_TRACE((), ());
    void *context = workspace + program->scratch_bytes;
    program->cipher->set_key(context, message->key, message->key_bytes);
    program->mode(program->cipher, context, output, message, workspace);
}
