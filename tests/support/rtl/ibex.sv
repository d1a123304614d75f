// Ibex on memory that grants at once and answers in the next cycle.
module bench import ibex_pkg::*; #(parameter bit FAST = 0) (input logic clock, input logic reset_n);
  import "DPI-C" function int bus_read(input int address);
  import "DPI-C" function void bus_write(input int address, input int data, input int byte_enables);

  logic fetches, fetched, accesses, accessed, writes;
  logic [31:0] fetch_address, instruction, address, read_data, write_data;
  logic [3:0] byte_enables;

  ibex_top #(.RV32M(FAST ? RV32MSingleCycle : RV32MFast), .BranchTargetALU(FAST), .WritebackStage(FAST)) core (
    .clk_i(clock), .rst_ni(reset_n), .scan_rst_ni(1'b1), .boot_addr_i(0), .fetch_enable_i(IbexMuBiOn),
    .instr_req_o(fetches), .instr_gnt_i(fetches), .instr_rvalid_i(fetched), .instr_addr_o(fetch_address),
    .instr_rdata_i(instruction),
    .data_req_o(accesses), .data_gnt_i(accesses), .data_rvalid_i(accessed), .data_we_o(writes),
    .data_be_o(byte_enables), .data_addr_o(address), .data_wdata_o(write_data), .data_rdata_i(read_data)
  );

  always_ff @(posedge clock) begin
    fetched <= fetches;
    accessed <= accesses;
    if (fetches) instruction <= bus_read(fetch_address);
    if (accesses && !writes) read_data <= bus_read(address);
    if (accesses && writes) bus_write(address, write_data, 32'(byte_enables));
  end
endmodule
