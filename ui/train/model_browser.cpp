#include "ui/train/model_browser.h"

#include "ui/plots/drawing.h"
#include "ui/session/paths.h"
#include "ui/session/session.h"
#include "ui/train/model_card.h"

#include <QBoxLayout>
#include <QDir>
#include <QFileDialog>
#include <QHeaderView>
#include <QMessageBox>
#include <QPushButton>
#include <QTextDocument>
#include <QTreeWidget>

namespace weedscope::ui {
namespace {

enum Column : std::uint8_t { Name, Validation, OldModel, Work, Bytes };

using enum ListedModel::Source;

constexpr std::size_t copyLimit = 2048 * mebibyte;

} // namespace

ModelBrowser::ModelBrowser(Session& session, ModelList& models)
    : m_session(session)
    , m_models(models)
    , m_table(new QTreeWidget)
    , m_card(new ModelCard)
    , m_use(new QPushButton(tr("Use this model")))
    , m_copy(new QPushButton(tr("Save a copy…")))
    , m_remove(new QPushButton(tr("Remove…")))
{
    m_table->setObjectName("modelList");
    m_table->setAccessibleName(tr("Models"));
    m_table->setHeaderLabels({tr("Model"), tr("Validation"), tr("Old model"), tr("Multiply-adds"), tr("File")});
    m_table->headerItem()->setToolTip(Validation,
                                      tr("Its accuracy on the photos that were set aside when it was trained"));
    m_table->headerItem()->setToolTip(OldModel, tr("An earlier model's accuracy on those same photos"));
    m_table->setRootIsDecorated(false);
    m_table->setAllColumnsShowFocus(true);
    m_table->header()->setStretchLastSection(false);
    m_table->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_table->header()->setSectionResizeMode(Name, QHeaderView::Stretch);
    auto* left = new QVBoxLayout;
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(left, 1);
    left->addWidget(m_table, 1);
    left->addLayout(makeButtons());
    layout->addWidget(m_card, 1);

    connect(&models, &ModelList::changed, this, &ModelBrowser::listModels);
    connect(m_table, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* row) {
        if (row == nullptr)
            return;
        m_selected = row->data(Name, Qt::UserRole).toString();
        showSelected();
    });
    connect(m_table, &QTreeWidget::itemActivated, m_use, &QPushButton::click);
}

QLayout* ModelBrowser::makeButtons()
{
    auto* add = new QPushButton(tr("Add a file…"));
    m_use->setObjectName("useModel");
    m_use->setToolTip(tr("Choose it for the next run"));
    m_remove->setObjectName("removeModel");
    connect(m_use, &QPushButton::clicked, this, [this] { Q_EMIT useWanted(m_selected); });
    connect(m_copy, &QPushButton::clicked, this, &ModelBrowser::askToSaveCopy);
    connect(m_remove, &QPushButton::clicked, this, &ModelBrowser::askToRemove);
    connect(add, &QPushButton::clicked, this, [this] {
        for (const QString& file :
             QFileDialog::getOpenFileNames(this, tr("Add models"), {}, tr("Models (*.onnx);;All files (*)")))
            select(m_models.add(file));
    });
    auto* row = new QHBoxLayout;
    for (QPushButton* button : {m_use, m_copy, m_remove, add})
        row->addWidget(button);
    return row;
}

const ListedModel* ModelBrowser::selected() const
{
    return m_models.find(m_selected);
}

void ModelBrowser::select(const QString& id)
{
    m_selected = id;
    listModels();
}

void ModelBrowser::showEvent(QShowEvent* /*event*/)
{
    m_models.refresh();
    listModels();
}

void ModelBrowser::listModels()
{
    if (!isVisible())
        return;
    if (selected() == nullptr && !m_models.models().empty())
        m_selected = m_models.models()[0].id;
    const QSignalBlocker quiet(m_table);
    m_table->clear();
    for (const ListedModel& model : m_models.models()) {
        read(model.file);
        auto* row = new QTreeWidgetItem(m_table);
        fillRow(*row, model);
        if (model.id == m_selected)
            m_table->setCurrentItem(row);
    }
    showSelected();
}

void ModelBrowser::read(const std::filesystem::path& file)
{
    const FileStamp stamp = stampOf(file);
    if (const auto known = m_readings.find(file); known != m_readings.end() && known->second.stamp == stamp)
        return;
    m_readings[file] = {stamp};
    m_lane.add({}, [this, file, stamp](const Progress& /*progress*/) {
        Reading reading{stamp};
        try {
            reading.facts = readModelFacts(file);
        } catch (const std::exception& error) {
            reading.problem = toQt(error.what());
        }
        return [=, this] {
            m_readings[file] = reading;
            listModels();
        };
    });
}

void ModelBrowser::fillRow(QTreeWidgetItem& row, const ListedModel& model)
{
    const Reading& reading = m_readings[model.file];
    row.setText(Name, model.title);
    row.setData(Name, Qt::UserRole, model.id);
    row.setToolTip(Name, Qt::convertFromPlainText((model.source == Bundled ? tr("Bundled: %1")
                                                   : model.source == Own   ? tr("Yours: %1")
                                                                           : tr("Added: %1"))
                                                      .arg(toText(model.file))));
    row.setText(Bytes, fileSizeText(reading.stamp.bytes));
    for (const int column : {Validation, OldModel, Work, Bytes})
        row.setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    if (!reading.problem.isEmpty())
        row.setIcon(Name, style()->standardIcon(QStyle::SP_MessageBoxCritical));
    if (const std::optional<ModelFacts>& facts = reading.facts) {
        row.setText(Validation, percentText(facts->number("validation_accuracy")));
        row.setText(OldModel, percentText(facts->number("compared_accuracy")));
        row.setToolTip(OldModel, toQt(facts->text("compared_with")).toHtmlEscaped());
        row.setText(Work, multiplyAddsText(facts->multiplyAdds) + ' ' + toQt(facts->arithmetic));
    }
}

void ModelBrowser::showSelected()
{
    const ListedModel* model = selected();
    const Reading* reading = model != nullptr ? &m_readings[model->file] : nullptr;
    m_use->setEnabled(model != nullptr && reading->problem.isEmpty());
    m_copy->setEnabled(model != nullptr);
    m_remove->setEnabled(model != nullptr && model->source != Bundled);
    if (model == nullptr)
        m_card->showText(tr("No models are installed."));
    else if (reading->facts)
        m_card->showModel(*model, *reading->facts);
    else
        m_card->showText(reading->problem.isEmpty() ? tr("Reading…") : reading->problem);
}

void ModelBrowser::askToSaveCopy()
{
    QFileDialog dialog(this, tr("Save a copy of the model"), QDir::homePath(), tr("Models (*.onnx)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("onnx");
    dialog.selectFile(toText(selected()->file.filename()));
    if (dialog.exec() == QDialog::Accepted)
        saveCopy(toPath(dialog.selectedFiles().value(0)));
}

void ModelBrowser::saveCopy(const std::filesystem::path& file)
{
    if (selected() == nullptr)
        return;
    m_session.attempt([&] {
        replaceFile(file, readFile(selected()->file, copyLimit));
        Q_EMIT m_session.noted(tr("Saved %1").arg(toText(file)));
    });
}

void ModelBrowser::askToRemove()
{
    // A copy, since the list may change while the question is open.
    const ListedModel model = *selected();
    QMessageBox question(
        QMessageBox::Question, tr("Remove the model"),
        (model.source == Own
             ? tr("Move %1 to the trash? The runs made with it keep their results, but not their heat maps.")
             : tr("Take %1 off the list? Its file stays where it is."))
            .arg(model.title),
        QMessageBox::Yes | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::Cancel);
    if (question.exec() == QMessageBox::Yes)
        m_session.attempt([&] { m_models.remove(model); });
}

} // namespace weedscope::ui
