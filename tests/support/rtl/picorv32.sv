// PicoRV32 on memory without wait states, which it reaches only through the look-ahead interface.
module bench #(parameter bit FAST = 1) (input logic clock, input logic reset_n);
  import "DPI-C" function int bus_read(input int address);
  import "DPI-C" function void bus_write(input int address, input int data, input int byte_enables);

  logic trap, reads, writes, started = 0;
  logic [31:0] address, last_address, read_data, write_data;
  logic [3:0] byte_enables;

  picorv32 #(
    .ENABLE_FAST_MUL(FAST), .ENABLE_MUL(!FAST), .ENABLE_DIV(1), .BARREL_SHIFTER(1), .PROGADDR_RESET(32'h80)
  ) core (
    .clk(clock), .resetn(reset_n && started), .trap, .mem_ready(1'b1), .mem_addr(last_address), .mem_rdata(read_data),
    .mem_la_read(reads), .mem_la_write(writes), .mem_la_addr(address), .mem_la_wdata(write_data),
    .mem_la_wstrb(byte_enables)
  );

  always_ff @(posedge clock) begin
    if (!reset_n) started <= 1;
    if (reads) read_data <= bus_read(address);
    if (writes) bus_write(address, write_data, 32'(byte_enables));
    if (trap) bus_write(32'h2000_0010, last_address, 15);
  end
endmodule
