#include "engine/remote/server/model_shelf.h"

#include "engine/remote/address.h"

#include <fmt/format.h>

#include <algorithm>

namespace weedscope::remote {
namespace {

std::string nameOfEntry(const ModelShelf::Entry& entry)
{
    return entry->file.name();
}

} // namespace

ModelShelf::ModelShelf(ModelFile own, EngineOpener open, const Limits& limits)
    : m_open(std::move(open))
    , m_limits(limits)
    , m_models{std::make_shared<Served>(Served{std::move(own)})}
{
    load(m_models[0]);
    m_device = m_models[0]->engine->device();
}

std::vector<ModelShelf::Entry> ModelShelf::all() const
{
    const std::scoped_lock lock(m_mutex);
    return m_models;
}

ModelShelf::Entry ModelShelf::find(std::string_view name)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = std::ranges::find(m_models, name, nameOfEntry);
    if (found == m_models.end())
        throw Refusal(NotFound,
                      fmt::format("there is no such model; the server's own is '{}'", nameOfEntry(m_models[0])));
    (*found)->lastUse = ++m_uses;
    return *found;
}

void ModelShelf::load(const Entry& model)
{
    if (takesTurns() && m_loaded)
        m_loaded->engine.reset();
    model->engine = m_open(model->file);
    m_loaded = model;
}

void ModelShelf::upload(const std::string& name, std::string_view onnx)
{
    if (!isPlainName(name))
        throw Refusal(BadRequest, "a model's name has up to 100 letters, digits, '.', '_' and '-'");
    if (name == nameOfEntry(all()[0]))
        throw Refusal(Conflict, "the server's own model cannot be replaced");
    const std::scoped_lock oneAtATime(m_loading);
    Entry model;
    try {
        model = std::make_shared<Served>(Served{{name + ".onnx", contentHash(onnx), fromOnnx(onnx)}});
        std::uint64_t bytes = 0;
        for (const Shape shape : tensorShapes(model->file.model.graph))
            bytes += shape.size();
        if (bytes > m_limits.tensorBytes)
            throw Error(fmt::format("its tensors are larger than the limit of {} bytes", m_limits.tensorBytes));
        load(model);
    } catch (const Error& error) {
        throw Refusal(BadRequest, fmt::format("the model cannot be served: {}", error.what()));
    }
    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_models, [&](const Entry& each) { return nameOfEntry(each) == name; });
    model->lastUse = ++m_uses;
    m_models.push_back(model);
    if (m_models.size() - 1 > m_limits.uploadedModels)
        m_models.erase(std::ranges::min_element(m_models.begin() + 1, m_models.end(), {}, &Served::lastUse));
}

void ModelShelf::run(const Entry& model, const std::function<void(Engine&)>& work)
{
    std::unique_lock turn(m_loading, std::defer_lock);
    if (takesTurns()) {
        turn.lock();
        if (!model->engine)
            load(model);
    }
    work(*model->engine);
}

} // namespace weedscope::remote
