#include "ui/compare/bench_form.h"

#include "engine/power/meter.h"
#include "ui/dialogs/boards_dialog.h"
#include "ui/dialogs/normalisation_dialog.h"
#include "ui/session/model_list.h"
#include "ui/session/paths.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/labels.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QListWidget>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QStyle>
#include <QThread>

namespace weedscope::ui {
namespace {

enum LabelChoice : std::uint8_t { NoLabels, AskForTable, AskForFolders, Chosen };

QListWidget* tickList(const char* name)
{
    auto* list = new QListWidget;
    list->setObjectName(name);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setWordWrap(true);
    list->setResizeMode(QListView::Adjust);
    list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    list->setMinimumHeight(2 * list->fontMetrics().height() + 8);
    return list;
}

QListWidgetItem* addTick(QListWidget& list, const QString& text, const QString& value, bool ticked)
{
    auto* item = new QListWidgetItem(text);
    item->setData(Qt::UserRole, value);
    item->setToolTip(Qt::convertFromPlainText(value));
    item->setCheckState(ticked ? Qt::Checked : Qt::Unchecked);
    list.addItem(item);
    return item;
}

QStringList valuesIn(const QListWidget& list, Qt::CheckState state)
{
    QStringList values;
    for (int row = 0; row < list.count(); ++row)
        if (list.item(row)->checkState() == state && list.item(row)->flags().testFlag(Qt::ItemIsEnabled))
            values << list.item(row)->data(Qt::UserRole).toString();
    return values;
}

std::vector<int> tickedIn(const QList<QCheckBox*>& boxes)
{
    std::vector<int> numbers;
    for (const QCheckBox* box : boxes)
        if (box->isChecked())
            numbers.push_back(box->text().toInt());
    return numbers;
}

std::vector<int> threadChoices()
{
    std::vector<int> counts;
    for (int threads = 1; threads < QThread::idealThreadCount(); threads *= 2)
        counts.push_back(threads);
    counts.push_back(QThread::idealThreadCount());
    return counts;
}

} // namespace

BenchForm::BenchForm(Workspace& workspace, ModelList& models, QSettings& settings)
    : m_workspace(workspace)
    , m_modelList(models)
    , m_settings(settings)
    , m_engines(tickList("benchEngines"))
    , m_models(tickList("benchModels"))
    , m_seconds(new QDoubleSpinBox)
    , m_repeats(new QSpinBox)
    , m_labels(narrowCombo("benchLabels", {tr("None"), tr("A CSV of labels…"), tr("A folder of class folders…")}))
    , m_meters(narrowCombo("benchMeters", {tr("Each device's own")}))
    , m_run(new QPushButton(style()->standardIcon(QStyle::SP_MediaPlay), tr("Run the &bench")))
    , m_check(new QPushButton(tr("Chec&k against the reference")))
    , m_duration(plainLabel({}))
{
    const BenchRequest usual;
    listModels(settings.value("bench/models").toStringList());
    connect(&models, &ModelList::changed, this, [this] { listModels(valuesIn(*m_models, Qt::Checked)); });
    auto* otherModel = new QPushButton(tr("Add a model…"));
    connect(otherModel, &QPushButton::clicked, this, [this] {
        for (const QString& file :
             QFileDialog::getOpenFileNames(this, tr("Add models"), {}, tr("Models (*.onnx);;All files (*)")))
            if (settleNormalisation(m_settings, file, true, this))
                addModel(file);
    });
    auto* otherBoard = new QPushButton(tr("Add board…"));
    connect(otherBoard, &QPushButton::clicked, this, [this] { BoardsDialog(m_workspace.boards, this).exec(); });
    m_seconds->setObjectName("benchSeconds");
    m_seconds->setRange(0.01, longestSeconds);
    m_seconds->setSuffix(tr(" s"));
    m_seconds->setValue(settings.value("bench/seconds", usual.seconds).toDouble());
    m_seconds->setToolTip(
        tr("For each result, shared among its repeats. A wall meter that logs each second needs 4 or more."));
    m_repeats->setRange(1, mostRepeats);
    m_repeats->setValue(settings.value("bench/repeats", usual.repeats).toInt());
    m_labels->setToolTip(tr("Labelled photos give each engine's accuracy, and the time to load, decode and resize"));
    chooseLabels(settings.value("bench/labels").toString());
    m_run->setObjectName("runBench");
    m_run->setMinimumHeight(2 * fontMetrics().height());
    m_check->setObjectName("checkEngines");
    m_check->setToolTip(tr("Compare the ticked engines with the reference, layer by layer"));

    auto* form = new QFormLayout;
    form->addRow(tr("Time for each"), m_seconds);
    form->addRow(tr("Repeats"), m_repeats);
    form->addRow(tr("Labelled set"), m_labels);
    form->addRow(tr("Power meter"), m_meters);
    auto* layout = new QVBoxLayout(this);
    for (const auto& [title, list] : {std::pair(tr("Engines"), m_engines), {tr("Models"), m_models}}) {
        list->setAccessibleName(title);
        layout->addWidget(headingLabel(title, 1));
        layout->addWidget(list, list == m_engines ? 3 : 1);
        connect(list, &QListWidget::itemChanged, this, &BenchForm::showState);
    }
    auto* others = new QHBoxLayout;
    others->addWidget(otherModel);
    others->addWidget(otherBoard);
    layout->addLayout(others);
    layout->addWidget(headingLabel(tr("Batch sizes"), 1));
    layout->addLayout(numberBoxes("batches", {1, 4, 8, 16, 32, 64, 256, 1024}, usual.batches, m_batches));
    layout->addWidget(headingLabel(tr("CPU threads"), 1));
    layout->addLayout(numberBoxes("threads", threadChoices(), {1, threadChoices().back()}, m_threads));
    layout->addLayout(form);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_run, m_duration, m_check})
        layout->addWidget(widget);

    connect(m_run, &QPushButton::clicked, this, [this] {
        remember();
        m_workspace.bencher.bench(request());
    });
    connect(m_check, &QPushButton::clicked, this, &BenchForm::check);
    connect(m_labels, &QComboBox::activated, this, &BenchForm::askForLabels);
    connect(m_seconds, &QDoubleSpinBox::valueChanged, this, &BenchForm::showState);
    connect(&workspace.runner.lane(), &Lane::busyChanged, this, &BenchForm::showState);
    connect(&workspace.engines, &EngineList::changed, this, &BenchForm::listEngines);
    listEngines();
}

QLayout* BenchForm::numberBoxes(const char* name, const std::vector<int>& numbers, const std::vector<int>& usual,
                                QList<QCheckBox*>& boxes)
{
    constexpr int columns = 4;
    const QVariantList ticked =
        m_settings.value(QString("bench/") + name, QVariantList(usual.begin(), usual.end())).toList();
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(0);
    for (int column = 0; column < columns; ++column)
        grid->setColumnStretch(column, 1);
    for (const int number : numbers) {
        auto* box = new QCheckBox(QString::number(number));
        box->setObjectName(name + box->text());
        box->setChecked(std::ranges::any_of(ticked, [number](const QVariant& each) { return each.toInt() == number; }));
        connect(box, &QCheckBox::toggled, this, &BenchForm::showState);
        grid->addWidget(box, grid->count() / columns, grid->count() % columns);
        boxes << box;
    }
    return grid;
}

void BenchForm::listModels(const QStringList& ticked)
{
    m_models->clear();
    for (const ListedModel& model : m_modelList.models())
        addTick(*m_models, model.title, model.id, ticked.contains(model.id));
    if (m_models->count() > 0 && valuesIn(*m_models, Qt::Checked).isEmpty())
        m_models->item(0)->setCheckState(Qt::Checked);
    showState();
}

void BenchForm::listEngines()
{
    const QStringList unticked =
        valuesIn(*m_engines, Qt::Unchecked) +
        m_settings.value("bench/leftOut", QStringList{"reference", "fpga-sim:ecp5-85"}).toStringList();
    m_engines->clear();
    for (const EngineListing& engine : m_workspace.engines.engines()) {
        QListWidgetItem* item = addTick(*m_engines, toQt(engine.name), toQt(engine.id),
                                        engine.available() && !unticked.contains(toQt(engine.id)));
        if (!engine.available()) {
            item->setFlags(Qt::NoItemFlags);
            item->setToolTip(Qt::convertFromPlainText(toQt(engine.reason)));
        }
    }
    showState();
}

void BenchForm::showEvent(QShowEvent* /*event*/)
{
    m_workspace.engines.complete();
    Choices meters = {{m_meters->itemText(0), QString()}};
    for (const MeterListing& meter : listMeters())
        if (meter.reason.empty())
            meters.emplace_back(toQt(meter.name), toQt(meter.id));
    setChoices(*m_meters, meters, m_meters->currentData());
}

void BenchForm::addModel(const QString& file)
{
    const QString id = m_modelList.add(file);
    listModels(valuesIn(*m_models, Qt::Checked) << id);
}

void BenchForm::chooseLabels(const QString& source)
{
    if (QFileInfo::exists(source)) {
        m_labels->removeItem(Chosen);
        m_labels->addItem(QFileInfo(source).fileName(), source);
    }
    m_labels->setCurrentIndex(m_labels->count() > Chosen ? Chosen : NoLabels);
}

void BenchForm::askForLabels()
{
    const QString start = m_labels->itemData(Chosen).toString();
    if (m_labels->currentIndex() == AskForTable)
        chooseLabels(QFileDialog::getOpenFileName(this, tr("Choose the labels"), start,
                                                  tr("Tables (*.csv *.tsv *.txt);;All files (*)")));
    else if (m_labels->currentIndex() == AskForFolders)
        chooseLabels(QFileDialog::getExistingDirectory(this, tr("Choose the folder of class folders"), start));
}

BenchRequest BenchForm::request() const
{
    BenchRequest request{{}, {}, tickedIn(m_batches), tickedIn(m_threads), m_seconds->value(), m_repeats->value()};
    for (const QString& engine : valuesIn(*m_engines, Qt::Checked))
        request.engines.push_back(engine.toStdString());
    for (const QString& model : valuesIn(*m_models, Qt::Checked)) {
        request.models.push_back(toPath(model));
        request.normalisations[toPath(model)] = rememberedNormalisation(m_settings, model);
    }
    request.labels = toPath(m_labels->currentData().toString());
    request.meter = m_meters->currentData().toString().toStdString();
    return request;
}

void BenchForm::remember() const
{
    const BenchRequest chosen = request();
    m_settings.setValue("bench/leftOut", valuesIn(*m_engines, Qt::Unchecked));
    m_settings.setValue("bench/models", valuesIn(*m_models, Qt::Checked));
    m_settings.setValue("bench/batches", QVariantList(chosen.batches.begin(), chosen.batches.end()));
    m_settings.setValue("bench/threads", QVariantList(chosen.threads.begin(), chosen.threads.end()));
    m_settings.setValue("bench/seconds", chosen.seconds);
    m_settings.setValue("bench/repeats", chosen.repeats);
    m_settings.setValue("bench/labels", toText(chosen.labels));
}

void BenchForm::check()
{
    const BenchRequest chosen = request();
    std::vector<CheckRequest> requests;
    for (const std::string& model : chosen.models)
        for (const std::string& engine : chosen.engines)
            requests.push_back({.engine = engine, .model = model, .normalisation = chosen.normalisations.at(model)});
    m_workspace.bencher.check(requests);
}

void BenchForm::showState()
{
    const BenchRequest chosen = request();
    const bool free = !m_workspace.runner.isRunning();
    const std::size_t moreThreads =
        std::ranges::count(chosen.engines, "cpu") * (std::max<std::size_t>(1, chosen.threads.size()) - 1);
    const auto results =
        static_cast<int>(chosen.models.size() * chosen.batches.size() * (chosen.engines.size() + moreThreads));
    m_run->setEnabled(free && results > 0);
    m_check->setEnabled(free && !chosen.engines.empty() && !chosen.models.empty());
    const double seconds = 1.3 * results * chosen.seconds;
    m_duration->setText(results == 0 ? tr("Tick an engine, a model and a batch size.")
                                     : tr("%Ln result(s), in %1 or more.", nullptr, results)
                                           .arg(seconds < 120 ? tr("%L1 s").arg(std::ceil(seconds))
                                                              : tr("%L1 min").arg(std::ceil(seconds / 60))));
}

} // namespace weedscope::ui
