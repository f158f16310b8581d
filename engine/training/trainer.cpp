#include "engine/training/trainer.h"

#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/model/float_network.h"
#include "engine/training/batches.h"
#include "engine/training/float_export.h"
#include "engine/training/folding.h"
#include "engine/training/optimiser.h"
#include "engine/training/restoring.h"
#include "engine/training/sign_products.h"

#include <nlohmann/json.hpp>
#include <torch/cuda.h>
#include <torch/serialize.h>
#include <xxhash.h>

#include <future>
#include <sstream>

namespace weedscope::training {
namespace {

using torch::Tensor;

constexpr double teacherShare = 0.7;
constexpr double teacherTemperature = 2;

struct Tensors {
    Tensor images;
    Tensor targets;
    Tensor labels;
};

// From pinned memory, a copy to the GPU does not wait for the steps before it.
Tensors tensorsOf(Batch batch, bool pinned)
{
    const auto own = [&](auto& values, at::IntArrayRef shape, torch::Dtype type) {
        const Tensor tensor = torch::from_blob(values.data(), shape, type);
        return pinned ? tensor.pin_memory() : tensor.clone();
    };
    const std::int64_t count = std::ssize(batch.labels);
    return {own(batch.pixels, {count, batch.side, batch.side, 3}, torch::kUInt8),
            batch.targets.empty() ? Tensor()
                                  : own(batch.targets, {count, std::ssize(batch.targets) / count}, torch::kFloat),
            own(batch.labels, {count}, torch::kInt64)};
}

// Bfloat16 halves a step on the GPUs that have it.
torch::Dtype fastestType(torch::Device device)
{
    try {
        const Tensor ones = torch::ones({1, 8, 4, 4}, torch::dtype(torch::kBFloat16).device(device));
        return device.is_cuda() && torch::conv2d(ones, ones).item<float>() > 0 ? torch::kBFloat16 : torch::kFloat;
    } catch (const c10::Error&) {
        return torch::kFloat;
    }
}

// "Stranger" is one more class, whose logit is always 0.
Tensor withStranger(const Tensor& logits, const Recipe& recipe)
{
    return torch::constant_pad_nd(logits, {0, 1}, recipe.strangerShare > 0 ? 0 : -1e4);
}

Tensor crossEntropy(const Tensor& logits, const Tensor& targets)
{
    return -(logits.log_softmax(1) * targets).sum();
}

template <class Values> std::int64_t hashOf(const Values& values)
{
    return static_cast<std::int64_t>(XXH3_64bits(values.data(), std::span(values).size_bytes()));
}

Tensor fingerprintOf(const PhotoSet& photos, const Split& split, const PhotoSet& strangers, const TrainingPlan& plan)
{
    const auto hashOfModel = [](const ModelFile* file) { return file == nullptr ? 0 : hashOf(file->hash); };
    return torch::tensor(std::vector<std::int64_t>{hashOf(photos.pixels), hashOf(photos.labels), hashOf(split.training),
                                                   hashOf(strangers.pixels), hashOf(plan.architecture.description),
                                                   hashOfModel(plan.from), hashOfModel(plan.teacher),
                                                   stampOf(plan.pretrained).bytes, plan.epochs, plan.seed});
}

void restoreFrom(Network& network, const ModelFile& file, const std::vector<std::string>& classes)
{
    try {
        restore(network, file.model, classes);
    } catch (const Error& error) {
        throw FileError(file.path, error.what());
    }
}

} // namespace

Processor availableProcessor(Processor wanted)
{
    if (wanted != Processor::Cpu && torch::cuda::is_available())
        return Processor::Cuda;
    if (wanted == Processor::Cuda)
        throw Error(at::hasCUDA() ? "no CUDA device is in working order"
                                  : "this trainer was built with a LibTorch that has no CUDA");
    return Processor::Cpu;
}

std::string descriptionOf(const ModelFile& file)
{
    const auto record = nlohmann::json::parse(file.model.training, nullptr, false);
    if (!record.contains("architecture") || !record["architecture"].is_string())
        throw FileError(file.path, "only an integer model that weedscope trained can be fine-tuned or teach another");
    return record["architecture"];
}

struct Trainer::State {
    Split split;
    TrainingPlan plan;
    Batches batches;
    Tensor fingerprint;
    torch::Device device = availableProcessor(plan.processor) == Processor::Cuda ? torch::kCUDA : torch::kCPU;
    torch::Dtype type = fastestType(device);
    Network network = firstNetwork();
    std::optional<Network> teacher = teachingNetwork();
    Optimiser optimiser{network, plan.from != nullptr};
    /// [epoch, the three figures of its result]
    Tensor history = torch::zeros({0, 3}, torch::kDouble);

    [[nodiscard]] const Recipe& recipe() const { return plan.architecture.recipe; }
    [[nodiscard]] int cropSide(int epoch) const { return batches.sideAt(static_cast<double>(epoch) / plan.epochs); }

    [[nodiscard]] std::vector<std::size_t> someTrainingPhotos(std::size_t count) const
    {
        std::vector<std::size_t> indices = batches.orderOf(0);
        indices.resize(std::min(count, indices.size()));
        return indices;
    }

    [[nodiscard]] Network firstNetwork() const
    {
        at::set_num_threads(plan.threads);
        torch::manual_seed(plan.seed);
        Network made(plan.architecture, tensorsOf(batches.plain(someTrainingPhotos(256)), false).images);
        if (plan.from != nullptr)
            restoreFrom(made, *plan.from, plan.classes);
        if (!plan.pretrained.empty())
            loadPretrained(made, plan.pretrained);
        made.moveTo(device);
        return made;
    }

    [[nodiscard]] std::optional<Network> teachingNetwork() const
    {
        if (plan.teacher == nullptr)
            return {};
        Network made(parseArchitecture(descriptionOf(*plan.teacher), static_cast<int>(plan.classes.size())),
                     tensorsOf(batches.plain(someTrainingPhotos(4)), false).images);
        restoreFrom(made, *plan.teacher, plan.classes);
        made.moveTo(device);
        return made;
    }

    // Each value is kept about three times for the gradients.
    [[nodiscard]] std::int64_t imagesAtOnce(std::int64_t wanted) const
    {
        const std::int64_t values = plan.architecture.values() + (teacher ? teacher->architecture.values() / 3 : 0);
        const auto fitting =
            std::max<std::int64_t>(1, static_cast<std::int64_t>(plan.memoryBytes / (12 * static_cast<double>(values))));
        const std::int64_t parts = (wanted + fitting - 1) / fitting;
        const std::int64_t even = (wanted + parts - 1) / parts;
        return even > quadImages ? (even + quadImages - 1) / quadImages * quadImages : even;
    }

    [[nodiscard]] double rateShare(std::int64_t step) const
    {
        if (recipe().dropsOnPlateau) {
            // A tenth, after each ten epochs without gain.
            double share = 1;
            double best = -1;
            int waited = 0;
            const auto results = history.accessor<double, 2>();
            for (std::int64_t epoch = 0; epoch < results.size(0); ++epoch) {
                waited = results[epoch][2] > best ? 0 : waited + 1;
                best = std::max(best, results[epoch][2]);
                share /= waited > 0 && waited % 10 == 0 ? 10 : 1;
            }
            return share;
        }
        const auto done = static_cast<double>(step);
        const auto total = static_cast<double>(batches.perEpoch() * plan.epochs);
        // A long run does better with smaller steps.
        return std::min(1.0, (done + 1) / std::min(100.0, total / 10)) * (1 - done / total) *
               std::min(1.0, std::pow(2000 / total, 0.35));
    }

    // Summed over the images.
    [[nodiscard]] Tensor lossOf(const Tensor& images, const Tensor& logits, const Tensor& targets) const
    {
        const Tensor all = withStranger(logits, recipe());
        Tensor loss = recipe().hingeLoss
                          ? (1 - (2 * targets - 1) * logits).relu().square().mean(1).sum()
                          : crossEntropy(all, torch::cat({targets, (targets.sum(1, true) == 0).to(torch::kFloat)}, 1));
        if (!teacher)
            return loss;
        Tensor taught;
        {
            const torch::NoGradGuard noGradients;
            taught = withStranger(teacher->logits(images, type), teacher->architecture.recipe);
            taught.select(1, -1).sub_(recipe().strangerShare > 0 ? 0 : 1e4);
            taught = (taught / teacherTemperature).softmax(1);
        }
        const Tensor divergence = crossEntropy(all / teacherTemperature, taught) + torch::xlogy(taught, taught).sum();
        return (1 - teacherShare) * loss + teacherShare * teacherTemperature * teacherTemperature * divergence;
    }

    // Adds to the totals: the loss, the right answers, and the photos on which those are counted.
    void learn(const Tensors& batch, Tensor& totals) const
    {
        const std::int64_t size = batches.size();
        for (std::int64_t first = 0, count = imagesAtOnce(size); first < size; first += count) {
            const auto part = [&](const Tensor& whole) {
                return whole.slice(0, first, first + count).to(device, whole.scalar_type(), true);
            };
            const Tensor images = part(batch.images);
            const Tensor labels = part(batch.labels);
            const Tensor logits = network.logits(images, type);
            const Tensor loss = lossOf(images, logits, part(batch.targets)) / size;
            loss.backward();
            totals += torch::stack(
                {loss.detach(), logits.argmax(1).eq(labels).sum(torch::kFloat), labels.ge(0).sum(torch::kFloat)});
        }
    }

    [[nodiscard]] std::vector<Tensors> plainBatches(std::span<const std::size_t> indices, std::int64_t largest) const
    {
        std::vector<Tensors> made;
        for (std::size_t first = 0, count = imagesAtOnce(largest); first < indices.size(); first += count)
            made.push_back(
                tensorsOf(batches.plain(indices.subspan(first, std::min(count, indices.size() - first))), false));
        return made;
    }

    [[nodiscard]] double validationAccuracy() const
    {
        const torch::NoGradGuard noGradients;
        double right = 0;
        for (const Tensors& batch : plainBatches(split.validation, device.is_cuda() ? 256 : 16))
            right += network.logits(batch.images, type).argmax(1).cpu().eq(batch.labels).sum().item<double>();
        return right / static_cast<double>(split.validation.size());
    }

    [[nodiscard]] std::vector<Tensor> learnt()
    {
        std::vector<Tensor> tensors = network.tensors();
        std::ranges::copy(optimiser.state(), std::back_inserter(tensors));
        return tensors;
    }
};

Trainer::Trainer(const PhotoSet& photos, const Split& split, const PhotoSet& strangers, TrainingPlan plan)
    : m_state(new State{split,
                        plan,
                        {photos, split.training, strangers, plan.architecture, plan.seed},
                        fingerprintOf(photos, split, strangers, plan)})
{
}

Trainer::~Trainer() = default;

std::vector<EpochResult> Trainer::history() const
{
    const auto rows = m_state->history.accessor<double, 2>();
    std::vector<EpochResult> results;
    results.reserve(rows.size(0));
    for (int epoch = 0; epoch < rows.size(0); ++epoch)
        results.push_back({epoch + 1, rows[epoch][0], rows[epoch][1], rows[epoch][2]});
    return results;
}

std::int64_t Trainer::workBefore(int epochs) const
{
    std::int64_t work = 0;
    for (int epoch = 1; epoch <= epochs; ++epoch)
        work += m_state->batches.perEpoch() * m_state->cropSide(epoch) * m_state->cropSide(epoch);
    return work;
}

EpochResult Trainer::runEpoch(const std::function<void(std::int64_t)>& afterStep)
{
    State& state = *m_state;
    const int epoch = static_cast<int>(state.history.size(0)) + 1;
    const int side = state.cropSide(epoch);
    const std::int64_t steps = state.batches.perEpoch();
    const std::vector<std::size_t> order = state.batches.orderOf(epoch);
    // A GPU leaves the processor free to make the next batch meanwhile.
    const bool isCuda = state.device.is_cuda();
    const auto prepare = [&](std::int64_t step) {
        return std::async(isCuda && step < steps ? std::launch::async : std::launch::deferred,
                          [&, step] { return tensorsOf(state.batches.make(order, epoch, step, side), isCuda); });
    };
    Tensor totals = torch::zeros({3}, state.device);
    std::array<std::future<Tensors>, 2> coming = {prepare(0), prepare(1)};
    for (std::int64_t step = 0; step < steps; ++step) {
        const Tensors batch = coming[step % 2].get();
        coming[step % 2] = prepare(step + 2);
        state.learn(batch, totals);
        const std::int64_t done = (epoch - 1) * steps + step;
        state.optimiser.apply(done, state.rateShare(done));
        afterStep(std::int64_t{side} * side);
    }
    const EpochResult result{epoch, totals[0].item<double>() / static_cast<double>(steps),
                             totals[1].item<double>() / std::max(1.0, totals[2].item<double>()),
                             state.validationAccuracy()};
    if (!std::isfinite(result.loss))
        throw Error("the loss has grown without bound; lower the rate in the architecture's recipe");
    state.history =
        torch::cat({state.history, torch::tensor({{result.loss, result.trainingAccuracy, result.validationAccuracy}},
                                                 torch::kDouble)});
    return result;
}

void Trainer::saveCheckpoint(const std::filesystem::path& file) const
{
    std::vector<Tensor> tensors = {m_state->fingerprint, m_state->history};
    for (const Tensor& tensor : m_state->learnt())
        tensors.push_back(tensor.detach().cpu());
    std::ostringstream bytes;
    torch::save(tensors, bytes);
    replaceFile(file, bytes.view());
}

void Trainer::resume(const std::filesystem::path& file)
{
    std::vector<Tensor> saved;
    try {
        torch::load(saved, file.string());
    } catch (const c10::Error&) {
        throw FileError(file, "the checkpoint is damaged; delete it to start again");
    }
    const std::vector<Tensor> current = m_state->learnt();
    const auto sameShape = [](const Tensor& a, const Tensor& b) { return a.sizes() == b.sizes(); };
    if (saved.size() < 2 || !std::ranges::equal(std::span(saved).subspan(2), current, sameShape) ||
        !saved[0].equal(m_state->fingerprint))
        throw FileError(file, "the checkpoint comes from other photos or options; repeat that command to resume it, or "
                              "delete it to start again");
    const torch::NoGradGuard noGradients;
    m_state->history = saved[1];
    for (std::size_t i = 0; i < current.size(); ++i)
        current[i].copy_(saved[i + 2]);
}

Model Trainer::finish()
{
    State& state = *m_state;
    const Architecture& architecture = state.plan.architecture;
    Model model;
    if (architecture.isFloat) {
        state.network.moveTo(torch::kCPU);
        model.graph.input = architecture.layers.front().input;
        model.calibration.scoreScale = 1.0 / scoresPerLogit;
    } else {
        // As many photos as take some seconds.
        const std::int64_t affordable =
            (state.device.is_cuda() ? 20'000'000'000'000 : 500'000'000'000) / architecture.multiplyAdds();
        std::vector<Tensor> sample;
        for (const Tensors& batch :
             state.plainBatches(state.someTrainingPhotos(std::clamp<std::int64_t>(affordable, 8, 512)), 32))
            sample.push_back(batch.images);
        model = fold(state.network, sample);
    }
    model.classes = state.plan.classes;
    if (architecture.recipe.strangerShare > 0)
        model.calibration.strangerScore = 0;
    return model;
}

std::string Trainer::fileOf(const Model& model) const
{
    return m_state->plan.architecture.isFloat ? floatOnnx(m_state->network, model) : toOnnx(model);
}

} // namespace weedscope::training
