#pragma once

#include "engine/engines/engine.h"
#include "engine/fpga/driver_pool.h"

namespace weedscope {

/// `fpga-sim`, `fpga-sim:PRESET` and `fpga`.
std::vector<EngineListing> listFpgaEngines();

/// Throws Error if the engine is not there, or the circuit cannot hold the graph.
std::unique_ptr<Engine> openFpgaEngine(const std::string& id, const Graph& graph);

/// On any bus. The device's driver is filled in.
std::unique_ptr<Engine> makeFpgaEngine(const Graph& graph, std::shared_ptr<fpga::DriverPool> drivers, Device device);

} // namespace weedscope
