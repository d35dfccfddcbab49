# Sets up a new Windows workstation. Keep it beside tfenv.toml.
#
#   .\onboard.ps1 SOURCE [OPTION...]     SOURCE: tfenv's folder, wheel or git+ URL. Options go to `tfenv create`.
if ($args.Count -eq 0) { throw 'give the folder, wheel or git+ URL to install tfenv from' }
$source = $args[0]
$options = @($args | Select-Object -Skip 1)
$tool = Join-Path $HOME 'tfenv-tool'
$launcher = if (Get-Command py -ErrorAction SilentlyContinue) { 'py' } else { 'python' }
$python = Join-Path $tool $(if ($env:OS -eq 'Windows_NT') { 'Scripts/python.exe' } else { 'bin/python' })

if (-not (Test-Path -LiteralPath $python)) {
    & $launcher -m venv $tool
    if (-not $?) { exit 1 }
}
& $python -m pip install --quiet --upgrade '--' $source
if ($LASTEXITCODE) { exit $LASTEXITCODE }

Push-Location -LiteralPath $PSScriptRoot
& $python -m tfenv create @options
$code = $LASTEXITCODE
Pop-Location
Write-Host "tfenv itself is: $python -m tfenv"
exit $code
