#include "ui/dialogs/export_dialog.h"

#include "storage/bench/benches.h"
#include "storage/export/weedcoco.h"
#include "ui/dialogs/weedcoco_form.h"
#include "ui/report/comparison_section.h"
#include "ui/session/paths.h"
#include "ui/widgets/labels.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QRadioButton>
#include <QScreen>

namespace weedscope::ui {

ExportDialog::ExportDialog(Workspace& workspace, const MapChoice& map, const QString& kind, QString folder,
                           QWidget* parent)
    : QDialog(parent)
    , m_workspace(workspace)
    , m_map(map)
    , m_folder(std::move(folder))
    , m_form(new QFormLayout)
    , m_kind(new QComboBox)
    , m_everything(new QRadioButton)
    , m_filtered(new QRadioButton)
    , m_description(plainLabel({}))
    , m_path(new QLineEdit)
    , m_title(new QLineEdit(toText(workspace.session.file().stem())))
    , m_treatment(new QCheckBox(tr("Include the treatment map")))
    , m_comparison(new QCheckBox(tr("Include the device comparison")))
    , m_facts(new WeedCocoForm(workspace.session))
    , m_problem(headingLabel({}, 1))
{
    setWindowTitle(tr("Export"));
    m_kind->setObjectName("kind");
    m_kind->setMaxVisibleItems(exportKinds.size());
    for (const ExportKind& each : exportKinds)
        m_kind->addItem(QCoreApplication::translate("ExportKind", each.title), each.id);
    m_kind->setCurrentIndex(std::max(0, m_kind->findData(kind)));
    connect(m_kind, &QComboBox::currentIndexChanged, this, &ExportDialog::showKind);

    m_everything->setChecked(true);
    m_filtered->setEnabled(false);
    m_treatment->setChecked(workspace.session.mapSettings().planned || map.mode == MapMode::Treatment);

    workspace.session.attempt([&] { m_comparison->setEnabled(!benchesOf(*workspace.session.project()).empty()); });
    m_comparison->setChecked(m_comparison->isEnabled());

    m_path->setObjectName("path");
    auto* browseButton = new QPushButton(tr("Browse…"));
    browseButton->setAutoDefault(false);
    connect(browseButton, &QPushButton::clicked, this, &ExportDialog::browse);
    auto* place = new QHBoxLayout;
    place->addWidget(m_path);
    place->addWidget(browseButton);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* exportButton = buttons->addButton(tr("Export"), QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &ExportDialog::reject);

    m_form->addRow(tr("&As"), m_kind);
    m_form->addRow(tr("Of"), m_everything);
    m_form->addRow(QString(), m_filtered);
    m_form->addRow(QString(), m_description);
    m_form->addRow(tr("To"), place);
    m_form->addRow(tr("T&itle"), m_title);
    m_form->addRow(QString(), m_treatment);
    m_form->addRow(QString(), m_comparison);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(m_form);
    layout->addWidget(m_facts, 1);
    layout->addWidget(m_problem);
    layout->addWidget(buttons);
    exportButton->setDefault(true);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    m_path->setMinimumWidth(30 * fontMetrics().height());
    m_problem->setObjectName("refusal");
    m_problem->hide();
    showKind();
}

const ExportKind& ExportDialog::chosen() const
{
    return exportKinds.at(m_kind->currentIndex());
}

QString ExportDialog::kind() const
{
    return chosen().id;
}

Filter ExportDialog::filter() const
{
    return followsScopeOnly(chosen().id) ? Filter{m_workspace.records.filter().scope} : m_workspace.records.filter();
}

QString ExportDialog::path() const
{
    const QString typed = m_path->text().trimmed();
    return QDir::cleanPath(
        QDir(m_folder).absoluteFilePath(typed.startsWith("~/") ? QDir::homePath() + typed.mid(1) : typed));
}

QString ExportDialog::folder() const
{
    return m_path->text().isEmpty() ? m_folder : QFileInfo(path()).path();
}

void ExportDialog::showKind()
{
    const bool namedByExtension = QStringList{"pdf", "csv", "xlsx", "geojson", "shapefile"}.contains(kind());
    m_path->setText(QDir(folder()).filePath(toText(m_workspace.session.file().stem()) +
                                            (namedByExtension ? QString() : '-' + kind()) + chosen().extension));
    const Survey& survey = m_workspace.survey();
    const RunId run = survey.runPair().shown;
    m_everything->setText(
        (run == 0 ? tr("Everything (%L1)") : tr("Everything in run %2 (%L1)").replace("%2", QString::number(run)))
            .arg(select(survey).size()));
    m_filtered->setText(tr("The current filter (%L1)").arg(select(survey, filter()).size()));
    if (const bool filters = filter() != Filter(); filters != m_filtered->isEnabled()) {
        m_filtered->setEnabled(filters);
        (filters ? m_filtered : m_everything)->setChecked(true);
    }
    m_description->setText(toQt(describe(survey, filter())));
    if (kind() == "treatment")
        m_description->setText((m_description->text() + '\n' + tr("Spray for %1").arg(describe(survey, m_map.plan)) +
                                (m_map.days.empty() ? QString() : tr("; as on %1").arg(toQt(m_map.days.back()))))
                                   .trimmed());
    m_form->setRowVisible(m_description, !m_description->text().isEmpty());
    m_form->setRowVisible(m_title, kind() == "pdf");
    m_form->setRowVisible(m_treatment, kind() == "pdf");
    m_form->setRowVisible(m_comparison, kind() == "pdf" && m_comparison->isEnabled());
    m_facts->setVisible(kind() == "weedcoco");
    layout()->activate();
    if (const int below = frameGeometry().bottom() - screen()->availableGeometry().bottom(); isVisible() && below > 0)
        move(pos() - QPoint(0, below));
}

void ExportDialog::browse()
{
    if (const QString file =
            QFileDialog::getSaveFileName(this, tr("Export to"), path(), {}, nullptr, QFileDialog::DontConfirmOverwrite);
        !file.isEmpty())
        m_path->setText(file);
}

void ExportDialog::accept()
{
    const QString out = QFileInfo(path()).suffix().isEmpty() ? path() + chosen().extension : path();
    ExportRequest request{kind().toStdString(),
                          toPath(out),
                          m_filtered->isChecked() ? filter() : Filter(),
                          m_workspace.session.mapSettings(),
                          m_map.mode,
                          m_map.days};
    request.title = m_title->text().trimmed().toStdString();
    request.map.planned = m_treatment->isChecked();
    try {
        if (m_path->text().trimmed().isEmpty())
            throw Error(tr("The export needs a name.").toStdString());
        if (kind() == "weedcoco")
            request.facts = m_facts->facts();
        if (kind() == "pdf" && m_comparison->isChecked())
            request.comparison = comparisonSectionOf(*m_workspace.session.project());
    } catch (const Error& error) {
        m_problem->setText(toQt(error.what()));
        m_problem->show();
        return;
    }
    QMessageBox question(QMessageBox::Question, tr("Export"), tr("%1 is already there. Replace it?").arg(out),
                         QMessageBox::Yes | QMessageBox::No, this);
    question.setTextFormat(Qt::PlainText);
    if (QFileInfo::exists(out) && question.exec() != QMessageBox::Yes)
        return;
    if (!request.facts.empty())
        m_workspace.session.attempt([&] { m_workspace.session.project()->setSetting(weedCocoSetting, request.facts); });
    m_workspace.errands.exportSurvey(request);
    QDialog::accept();
}

} // namespace weedscope::ui
