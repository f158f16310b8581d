#include "ui/window/run_chooser.h"

#include "ui/dialogs/boards_dialog.h"
#include "ui/dialogs/normalisation_dialog.h"
#include "ui/finder/look_chooser.h"
#include "ui/session/model_list.h"
#include "ui/session/paths.h"
#include "ui/widgets/controls.h"

#include <QAbstractItemView>
#include <QComboBox>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QSettings>
#include <QStandardItemModel>

namespace weedscope::ui {

RunChooser::RunChooser(ModelList& models, EngineList& engines, QSettings& settings)
    : m_modelList(models)
    , m_engineList(engines)
    , m_settings(settings)
    , m_models(new QComboBox)
    , m_engines(new QComboBox)
    , m_look(new LookChooser)
{
    m_models->setObjectName("models");
    m_models->setMinimumContentsLength(14);
    m_models->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(&models, &ModelList::changed, this, &RunChooser::listModels);
    m_model = settings.value("model").toString();
    listModels();
    connect(m_models, &QComboBox::activated, this, [this] {
        if (m_models->currentData().isValid())
            chooseModel(m_models->currentData().toString());
        else
            browseForModel();
    });

    m_engines->setObjectName("engines");
    m_engines->setMinimumContentsLength(28);
    m_engines->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    connect(&engines, &EngineList::changed, this, &RunChooser::listEngines);
    connect(&engines.boards(), &Boards::offered, this, &RunChooser::chooseEngine);
    connect(m_engines, &QComboBox::currentIndexChanged, this, [this] {
        if (m_engines->currentData().isValid())
            m_engine = m_engines->currentData().toString();
        m_engines->setToolTip(Qt::convertFromPlainText(m_engines->currentText()));
    });
    connect(m_engines, &QComboBox::activated, this, [this] {
        if (m_engines->currentData().isValid())
            return;
        chooseEngine(m_engine);
        BoardsDialog(m_engineList.boards(), this).exec();
    });
    listEngines();

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(8, 0, 8, 0);
    for (const auto& [text, box] : {std::pair(tr("&Model"), m_models), std::pair(tr("E&ngine"), m_engines)}) {
        auto* label = new QLabel(text);
        label->setBuddy(box);
        layout->addWidget(label);
        layout->addWidget(box);
    }
    layout->addWidget(m_look);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
}

void RunChooser::listModels()
{
    setChoices(*m_models, m_modelList.choices() + Choices{{tr("Other model…"), {}}}, m_model);
    m_model = m_models->currentData().toString();
}

void RunChooser::listEngines()
{
    const QString chosen = m_engine;
    auto* engines = new QStandardItemModel(m_engines);
    for (const EngineListing& engine : m_engineList.engines()) {
        auto* item = new QStandardItem(QString::fromStdString(engine.name));
        item->setData(QString::fromStdString(engine.id), Qt::UserRole);
        item->setEnabled(engine.available());
        item->setToolTip(QString::fromStdString(engine.reason).toHtmlEscaped());
        engines->appendRow(item);
    }
    engines->appendRow(new QStandardItem(tr("Add board…")));
    m_engines->setModel(engines);
    m_engines->setCurrentIndex(std::max(0, m_engines->findData(chosen)));
    m_engines->view()->setMinimumWidth(m_engines->view()->sizeHintForColumn(0) + 30);
}

RunChoice RunChooser::choice() const
{
    return {toPath(m_model),    m_engine.toStdString(),
            m_look->tileSide(), {},
            m_look->finder(),   rememberedNormalisation(m_settings, m_model)};
}

RunChoice RunChooser::tiledChoice() const
{
    return {choice().model, choice().engine, m_look->lastTileSide(), {}, {}, choice().normalisation};
}

void RunChooser::chooseModel(const QString& nameOrFile, bool asks)
{
    const QString model = m_models->findData(nameOrFile) >= 0 ? nameOrFile : QFileInfo(nameOrFile).absoluteFilePath();
    if (settleNormalisation(m_settings, model, asks, this))
        m_model = m_modelList.add(model);
    // A file that is not there stays chosen, so that the run names it.
    if (m_models->findData(m_model) < 0)
        m_models->insertItem(m_models->count() - 1, QFileInfo(m_model).fileName(), m_model);
    m_models->setCurrentIndex(m_models->findData(m_model));
}

bool RunChooser::chooseEngine(const QString& id)
{
    if (m_engines->findData(id) < 0)
        m_engineList.complete();
    const int row = m_engines->findData(id);
    const bool usable = m_engines->model()
                            ->flags(m_engines->model()->index(row, 0))
                            .testFlags(Qt::ItemIsSelectable | Qt::ItemIsEnabled);
    if (usable)
        m_engines->setCurrentIndex(row);
    return usable;
}

void RunChooser::browseForModel()
{
    const QString file =
        QFileDialog::getOpenFileName(this, tr("Choose a model"), {}, tr("Models (*.onnx);;All files (*)"));
    chooseModel(file.isEmpty() ? m_model : file, !file.isEmpty());
}

} // namespace weedscope::ui
