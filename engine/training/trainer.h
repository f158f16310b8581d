#pragma once

#include "engine/model/model.h"
#include "engine/training/architecture.h"
#include "engine/training/photo_set.h"
#include "engine/training/split.h"

#include <functional>

namespace weedscope::training {

enum class Processor : std::uint8_t { Auto, Cpu, Cuda };

struct TrainingPlan {
    Architecture architecture;
    std::vector<std::string> classes;
    int epochs = 0;
    int threads = 1;
    std::uint32_t seed = 1;
    Processor processor = Processor::Auto;
    /// For the tensors of one pass. A batch that needs more goes in parts, whose gradients are added up.
    double memoryBytes = 0;
    /// Where the weights start, if not from nothing: a model of this architecture, or a safetensors file.
    const ModelFile* from = nullptr;
    std::filesystem::path pretrained = {};
    /// A model of the same classes and size, whose answers are learnt beside the labels.
    const ModelFile* teacher = nullptr;
};

struct EpochResult {
    int epoch = 0;
    double loss = 0;
    double trainingAccuracy = 0;
    double validationAccuracy = 0;
};

/// Resolves Auto. Throws Error if CUDA is asked for and cannot be had.
Processor availableProcessor(Processor wanted);

/// The description of the architecture that a model was trained as. Throws FileError if it cannot be trained further.
std::string descriptionOf(const ModelFile& file);

/// Trains a network an epoch at a time. An epoch depends only on the checkpoint before it, so on a processor a run that
/// is stopped and resumed ends as one that was not. The sets and the plan's models must outlive the trainer.
class Trainer {
public:
    Trainer(const PhotoSet& photos, const Split& split, const PhotoSet& strangers, TrainingPlan plan);
    ~Trainer();
    Trainer(const Trainer&) = delete;
    Trainer& operator=(const Trainer&) = delete;

    [[nodiscard]] std::vector<EpochResult> history() const;
    /// The work in the first so many epochs, for a progress bar: later epochs take larger crops, and longer.
    [[nodiscard]] std::int64_t workBefore(int epochs) const;
    /// Calls back after each step with the work that it did. Throws Error if the loss is no longer a number.
    EpochResult runEpoch(const std::function<void(std::int64_t)>& afterStep);

    void saveCheckpoint(const std::filesystem::path& file) const;
    /// Throws if the file is damaged or comes from other photos or another plan.
    void resume(const std::filesystem::path& file);

    /// Ends the training. The model is not yet calibrated, and that of a float network has no layers.
    [[nodiscard]] Model finish();
    /// The ONNX file of that model, with whatever has been added to it.
    [[nodiscard]] std::string fileOf(const Model& model) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace weedscope::training
