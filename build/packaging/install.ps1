# Installs OSagent for you, on Windows, from a release location: an https:// address or a folder.
param([string]$Location = '@LOCATION@', [switch]$Core, [switch]$NoPath, [switch]$NoSetup)

# The block keeps these preferences out of the user's session, under `irm | iex`.
& {
    $ErrorActionPreference = 'Stop'
    $ProgressPreference = 'SilentlyContinue' # the bar slows Windows PowerShell's downloads tenfold
    if (-not $Location -or $Location.StartsWith('@')) { throw 'usage: install.ps1 [-Core] [-NoPath] [-NoSetup] LOCATION' }
    $onWeb = $Location.Contains('://')
    if ($onWeb) {
        $address = [uri]$Location
        if ($address.Scheme -ne 'https' -and -not ($address.Scheme -eq 'http' -and $address.IsLoopback)) {
            throw "$Location is not an https:// address, so a download from it could be swapped on the way."
        }
        if ($PSVersionTable.PSVersion.Major -lt 6) { [Net.ServicePointManager]::SecurityProtocol = 'Tls12' }
        $Location = $Location.TrimEnd('/')
    } elseif (Test-Path -LiteralPath $Location -PathType Container) {
        # Windows PowerShell misquotes an argument that ends in a backslash.
        $Location = (Resolve-Path -LiteralPath $Location).ProviderPath -replace '\\$', '\.'
    } else {
        throw "$Location is not a folder or an https:// address."
    }

    $work = Join-Path ([IO.Path]::GetTempPath()) "osagent-$([guid]::NewGuid())"
    $null = [IO.Directory]::CreateDirectory($work)
    function Get-ReleaseFile([string]$Name) {
        $saved = Join-Path $work $Name
        try {
            if ($onWeb) { Invoke-WebRequest -UseBasicParsing -Uri "$Location/$Name" -OutFile $saved }
            else { [IO.File]::Copy([IO.Path]::Combine($Location, $Name), $saved) }
        } catch {
            throw "Cannot get $Name from $Location ($($_.Exception.Message)). Check that it is a release location."
        }
        $saved
    }

    try {
        $edition = if ($Core) { 'osagent-core' } else { 'osagent' }
        # Windows on Arm runs the amd64 programs. Of several versions, the highest, and a candidate only if there is no other.
        $pattern = "^(?<sum>[0-9a-f]{64}) [ *](?<name>${edition}_(?<numbers>\d+\.\d+\.\d+)(?<candidate>-[0-9A-Za-z.-]+)?_windows_amd64\.zip)$"
        $newest = Get-Content -LiteralPath (Get-ReleaseFile SHA256SUMS) | ForEach-Object { if ($_ -match $pattern) { $Matches } } |
            Sort-Object { -not $_.candidate }, { [version]$_.numbers }, { $_.candidate } | Select-Object -Last 1
        if (-not $newest) { throw "$Location has no $edition for Windows." }
        Write-Host "Getting $($newest.name)"
        $archive = Get-ReleaseFile $newest.name
        if ((Get-FileHash -LiteralPath $archive -Algorithm SHA256).Hash -ne $newest.sum) {
            throw "$($newest.name) does not match its checksum, so nothing was installed. Try again."
        }
        Add-Type -AssemblyName System.IO.Compression.FileSystem
        [IO.Compression.ZipFile]::ExtractToDirectory($archive, $work)

        $arguments = @('install', '--from', $Location)
        if ($NoPath) { $arguments += '--no-path' }
        if ($NoSetup) { $arguments += '--no-setup' }
        $ErrorActionPreference = 'Continue' # or a note on its standard error could end this
        & ([IO.Path]::Combine($work, 'osagent', 'osagent.exe')) @arguments
        if (-not $? -and $LASTEXITCODE -ne 0) { throw 'OSagent could not be installed.' }
        $installed = "$env:LOCALAPPDATA\Programs\OSagent"
        if (-not $NoPath -and $env:Path -split ';' -notcontains $installed) { $env:Path += ";$installed" }
    } finally {
        Remove-Item -LiteralPath $work -Recurse -Force -ErrorAction SilentlyContinue
    }
}
