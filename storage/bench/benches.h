#pragma once

#include "engine/bench/measurement.h"
#include "storage/project/edits.h"

// What benches measured. A bench is one press of the button, or one command.
namespace weedscope {

struct StoredBench {
    std::int64_t number = 0;
    /// In UTC.
    std::string started;
    std::string machine;
};

/// An id for a bench or a measurement that no other project has.
std::string randomId();

/// With its bench, if that is new. Returns the bench's number.
std::int64_t record(const Project& project, const std::string& benchId, const Measurement& measurement,
                    const Samples& samples);

/// Oldest first.
std::vector<StoredBench> benchesOf(const Project& project);

/// Those of one bench; or for 0, the latest of each machine, device, model, batch and number of threads. Each has the
/// power that was added last, and for 0 the latest accuracy. Throws FileError for a bench that is not there.
Measurements measurementsOf(const Project& project, std::int64_t bench = 0);
/// Of every bench.
Measurements allMeasurementsOf(const Project& project);

Samples samplesOf(const Project& project, const Measurement& measurement);

/// Inside edit(). The earlier figures stay in the project.
void addPower(const Project& project, const Measurement& measurement, const Power& power);
void removeBench(const Project& project, std::int64_t number);

struct Merged {
    Edit edit;
    std::int64_t added = 0;
    std::int64_t known = 0;
};

/// Copies in what another project has measured and this one lacks.
Merged mergeBenches(const Project& project, const std::filesystem::path& other);

} // namespace weedscope
